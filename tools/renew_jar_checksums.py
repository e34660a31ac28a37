"""Resolve the private server's pom.xml afresh and write jars.sha256 beside it.

Usage: python tools/renew_jar_checksums.py
"""

import tempfile
from pathlib import Path

from sitegrove.server.jars import CHECKSUMS, list_checksums, resolve_jars
from sitegrove.server.toolchain import find_java, find_maven


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        jars = resolve_jars(folder / "jars", find_java(folder, print), find_maven(folder, print))
        checksums = list_checksums(jars)
    CHECKSUMS.write_text(checksums, newline="\n")
    print(f"Wrote {len(checksums.splitlines())} checksums to {CHECKSUMS}")


if __name__ == "__main__":
    main()
