"""Prepare the server's folder and start its process. The caller holds the folder's lock."""

import os
import secrets
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

from filelock import FileLock

from sitegrove.server.config import choose_port, java_options, neo4j_conf
from sitegrove.server.errors import ServerError
from sitegrove.server.instance import Instance, Launch
from sitegrove.server.jars import install_jars
from sitegrove.server.toolchain import find_java
from sitegrove_loaders.records import Progress

FIRST_GUIDE = "<p>Run <code>sitegrove browse NAME</code> to draw a site and get its queries.</p>"

if sys.platform == "win32":
    DETACHED = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    DETACHED = 0


def start(instance: Instance, progress: Progress) -> None:
    options = java_options()
    instance.downloads.mkdir(exist_ok=True)
    with FileLock(instance.downloads / "lock"):  # homes may share downloads through a link
        java = find_java(instance.downloads, progress)
        jars = install_jars(instance.downloads, java, progress)
    progress("Starting Neo4j")
    for name in ("conf", "logs", "web"):
        (instance.folder / name).mkdir(exist_ok=True)
    _unpack_browser(jars, instance.static)
    shutil.rmtree(instance.entrances, ignore_errors=True)

    previous = instance.last_launch()
    bolt_port = choose_port(previous.bolt_port if previous else None)
    http_port = choose_port(previous.http_port if previous else None, other_than=bolt_port)
    conf = instance.folder / "conf"
    if not instance.password_file.exists():
        _set_password(instance, java, jars)
    if not instance.guide.exists():
        instance.guide.write_text(FIRST_GUIDE)
    (conf / "neo4j.conf").write_text(neo4j_conf(bolt_port, http_port, instance.guide.name))

    command = [
        str(java),
        *options,
        "-cp",
        os.pathsep.join([str(instance.static), str(jars / "*")]),
        "org.neo4j.server.CommunityEntryPoint",
        instance.home_argument,
        f"--config-dir={conf}",
        "--console-mode",
    ]
    with instance.log.open("wb") as log:
        process = subprocess.Popen(
            command,
            cwd=instance.folder,
            env=_environment(instance),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C on a command leaves the server up
            creationflags=DETACHED,
        )
    instance.record(Launch(process.pid, bolt_port, http_port))
    threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie


def _environment(instance: Instance) -> dict[str, str]:
    """Ours, less whatever points at another Neo4j."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    return {**kept, "NEO4J_HOME": str(instance.folder)}


def _unpack_browser(jars: Path, static: Path) -> None:
    """Neo4j serves Browser from the class path. As a folder there, it can take our files too."""
    jar = next(jars.glob("neo4j-browser-*.jar"))
    marker = static / f"{jar.stem}.unpacked"
    if not marker.exists():
        shutil.rmtree(static, ignore_errors=True)
        with zipfile.ZipFile(jar) as archive:
            names = [name for name in archive.namelist() if name.startswith("browser/")]
            archive.extractall(static, names)
        marker.touch()


def _set_password(instance: Instance, java: Path, jars: Path) -> None:
    """Give a new database a random password, which never appears in the process list."""
    if (instance.folder / "data" / "databases" / "system").exists():
        raise ServerError(
            f"{instance.password_file} is missing. Restore it, or delete "
            f"{instance.folder / 'data' / 'databases' / 'system'} and "
            f"{instance.folder / 'data' / 'transactions' / 'system'} for a new one; sites are kept."
        )
    password = secrets.token_hex(16)
    arguments = instance.folder / "password.arguments"
    _write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
    try:
        run = subprocess.run(
            [java, "-XX:TieredStopAtLevel=1", "-cp", jars / "*", f"@{arguments.name}"],
            cwd=instance.folder,
            env=_environment(instance),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    finally:
        arguments.unlink()
    if run.returncode:
        cause = " ".join((run.stderr or run.stdout).replace(password, "***").split())[:300]
        raise ServerError(f"Cannot set Neo4j's password: {cause}")
    unfinished = instance.password_file.with_suffix(".unfinished")
    _write_private(unfinished, password)
    unfinished.replace(instance.password_file)


def _write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text)
