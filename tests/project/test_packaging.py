import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def test_the_platform_folder_does_not_hide_the_standard_module():
    assert python("-c", "import platform; print(platform.python_version())", cwd=REPOSITORY)


def test_the_wheel_alone_analyses_and_runs_a_named_query(tmp_path, site_name):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=REPOSITORY)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    # Without site.py no .pth file is read, so the checkout cannot be imported.
    paths = os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")])

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": paths}
        return python("-S", "-m", "sitegrove", *arguments, cwd=tmp_path, env=environment)

    run("analyze", REPOSITORY / "examples" / "portal", "--site", site_name)
    assert len(json.loads(run("query", "subsites", "--site", site_name, "--json"))) == 4
    run("report", site_name, "--output", "report.html")
    assert site_name in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("sitegrove.cli.program", {"neo4j", "numpy", "lxml", "requests"}),
        ("sitegrove_loaders.parse.pool", {"neo4j", "numpy", "typer"}),
        ("sitegrove.api.analyze", {"sklearn", "networkx", "py2neo"}),
    ],
)
def test_heavy_libraries_are_imported_only_where_needed(module, unwanted):
    loaded = python("-c", f"import sys, {module}; print(*sys.modules)").split()
    assert not unwanted.intersection(loaded)


def test_commands_start_the_driver_without_data_frames():
    lean = "from sitegrove.cli.lean_driver import *; skip_data_frame_imports()"
    loaded = python("-c", f"{lean}; import sys, sitegrove.api.sites; print(*sys.modules)").split()
    assert {"neo4j", "numpy", "pandas", "pyarrow"}.intersection(loaded) == {"neo4j"}


def test_arguments_stay_as_typed_on_windows(tmp_path):
    (tmp_path / "page.html").write_text("<title>A</title>")
    as_windows = (
        "import os, types, typer.core; "
        "typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'}); "
        "from sitegrove.cli import main; main()"
    )
    arguments = ["inspect", "*.html", "--json", "--url", "http://site.test/$PATH"]
    page = json.loads(python("-c", as_windows, *arguments, cwd=tmp_path))
    assert (page["file"], page["url"]) == ("page.html", "http://site.test/$PATH")
