"""Set sitegrove up in this folder and run it. All it needs is Python 3.11 or later.

    python run.py                     analyse the example portal
    python run.py analyze URL         analyse a site; every other sitegrove command works too
    python run.py test [ARGUMENTS]    run the tests; the arguments go to pytest

Python packages go into .venv, and programs that only the tests need into .tools.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent
VENV = REPOSITORY / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
EXAMPLE = REPOSITORY / "examples" / "portal"
TOOLS = REPOSITORY / ".tools"

FETCH_PROGRAM = """
import pathlib, sys
from sitegrove.server.toolchain import conda_program
print(conda_program(sys.argv[1], sys.argv[2], pathlib.Path(sys.argv[3]), lambda step: None))
"""
FIND_BROWSER = """
from playwright.sync_api import sync_playwright
from sitegrove_loaders.crawl.render import installed_chromium
if not installed_chromium():
    with sync_playwright() as playwright:
        playwright.chromium.launch().close()
"""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object, quiet: bool = False, cwd: object = None) -> bool:
    """Run a set-up step. It prints to stderr, so that stdout holds only sitegrove's output."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    words = [str(part) for part in command]
    return not subprocess.call(words, stdout=output, stderr=output, cwd=cwd)


def can_use_apt() -> bool:
    return bool(shutil.which("apt-get")) and os.geteuid() == 0


@cache
def apt_update() -> None:
    succeeds("apt-get", "update", "-qq")


def apt_install(package: str) -> bool:
    if not can_use_apt():
        return False
    say(f"Installing {package} with apt")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    apt_update()
    return succeeds("apt-get", "install", "-qq", "--yes", "--no-install-recommends", package)


def find_pip() -> list[object]:
    """Make .venv if need be, and return a command that installs into it."""
    if not PYTHON.exists() or not succeeds(PYTHON, "-c", "", quiet=True):
        succeeds(sys.executable, "-m", "venv", "--clear", "--without-pip", VENV)
    inside = [PYTHON, "-m", "pip"]
    outside = [sys.executable, "-m", "pip", "--python", PYTHON]
    if succeeds(*inside, "--version", quiet=True):
        return inside
    if succeeds(PYTHON, "-m", "ensurepip", "--default-pip", quiet=True):
        return inside
    # Debian and Ubuntu leave ensurepip out of their Python.
    if succeeds(*outside, "--version", quiet=True):
        return outside
    package = f"python3.{sys.version_info.minor}-venv"
    if apt_install(package) and succeeds(PYTHON, "-m", "ensurepip", "--default-pip"):
        return inside
    sys.exit(f"This Python has no pip. On Debian or Ubuntu, run: sudo apt install {package}")


def install(extras: str = "") -> None:
    """Install the project, unless this pyproject.toml is installed already."""
    version = hashlib.sha256((REPOSITORY / "pyproject.toml").read_bytes() + bytes(REPOSITORY))
    marker = VENV / f"installed-{version.hexdigest()[:12]}"
    if marker.exists() and marker.read_text() in (extras, "[dev]") and PYTHON.exists():
        return
    say(f"Installing sitegrove{extras} into {VENV} (once)")
    options = ["--quiet", "--disable-pip-version-check", "--no-compile", "--editable"]
    if not succeeds(*find_pip(), "install", *options, f"{REPOSITORY}{extras}"):
        sys.exit("The installation failed. pip's message above gives the cause.")
    marker.write_text(extras)


def provide_chromium() -> None:
    if succeeds(PYTHON, "-c", FIND_BROWSER, quiet=True):
        return
    # Ubuntu's package only points to a snap, which cannot run in a container.
    if can_use_apt() and "ID=debian" in Path("/etc/os-release").read_text().split():
        if apt_install("chromium"):
            return
        say("apt has no Chromium to give")
    say("Downloading Playwright's Chromium (once)")
    libraries = ["--with-deps"] if can_use_apt() else []
    if not succeeds(PYTHON, "-m", "playwright", "install", *libraries, "--only-shell", "chromium"):
        say("The browser tests will fail. Install Chromium, or name one in SITEGROVE_CHROMIUM.")


def from_conda_forge(program: str, package: str) -> None:
    say(f"Taking {program} from conda-forge")
    command = [PYTHON, "-c", FETCH_PROGRAM, program, package, TOOLS / program]
    fetched = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if fetched.returncode:
        say(f"The tests that need {program} will fail. Install it and run them again.")
    else:
        os.environ["PATH"] += os.pathsep + str(Path(fetched.stdout.strip()).parent)


def provide_wget() -> None:
    if not shutil.which("wget") and not apt_install("wget"):
        from_conda_forge("wget", "m2-wget" if os.name == "nt" else "wget")


def provide_npm() -> None:
    if not shutil.which("npm") and not apt_install("npm"):
        from_conda_forge("npm", "nodejs")


def has_server(*names: str) -> bool:
    folders = [os.environ["PATH"], "/usr/sbin", str(TOOLS / "nginx" / "usr" / "sbin")]
    return any(shutil.which(name, path=os.pathsep.join(folders)) for name in names)


def provide_web_servers() -> None:
    """The tests start these themselves, so neither is installed as a service."""
    if not has_server("apache2", "httpd") and not apt_install("apache2-bin"):
        say("The tests that need Apache will fail. Install it and run them again.")
    if not has_server("nginx") and shutil.which("apt-get"):
        say(f"Unpacking nginx into {TOOLS} (once)")
        (folder := TOOLS / "nginx").mkdir(parents=True, exist_ok=True)
        if can_use_apt():
            apt_update()
        succeeds("apt-get", "download", "-qq", "nginx", quiet=True, cwd=folder)
        for package in folder.glob("*.deb"):
            succeeds("dpkg-deb", "--extract", package, folder)
    if not has_server("nginx"):
        from_conda_forge("nginx", "nginx")


def hand_over(program: str, *arguments: str) -> int:
    """Run a program of .venv, and leave Ctrl-C to it."""
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [str(PROGRAMS / program), *arguments]
    if os.name == "posix":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sitegrove needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        provide_chromium()
        provide_wget()
        provide_npm()
        provide_web_servers()
        os.chdir(REPOSITORY)
        return hand_over("pytest", "-n", "2", "--dist", "loadfile", *arguments[1:])
    install()
    if arguments in ([], ["analyze"]):
        arguments = ["analyze", str(EXAMPLE)]
    return hand_over("sitegrove", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
