"""Resolve Neo4j's jars with Maven, once, and check them against the checksums kept here."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from sitegrove.server.errors import ServerError
from sitegrove.server.toolchain import find_maven, write_trust_store
from sitegrove_loaders.records import Progress

POM = Path(__file__).with_name("pom.xml")
CHECKSUMS = Path(__file__).with_name("jars.sha256")
COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


def jar_folder(downloads: Path) -> Path:
    """Named for its contents, so that a release with other jars installs beside the old ones."""
    return downloads / f"neo4j-{hashlib.sha256(CHECKSUMS.read_text().encode()).hexdigest()[:12]}"


def install_jars(downloads: Path, java: Path, progress: Progress) -> Path:
    """The folder of jars. It gets its name only when every one has been checked."""
    folder = jar_folder(downloads)
    if not folder.exists():
        maven = find_maven(downloads, progress)
        progress("Downloading Neo4j 5.26 Community and Neo4j Browser with Maven (140 MB, once).")
        workshop = downloads / "unfinished"
        jars = resolve_jars(workshop, java, maven)
        try:
            verify(jars, CHECKSUMS.read_text())
            jars.rename(folder)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)
    return folder


def resolve_jars(workshop: Path, java: Path, maven: Path) -> Path:
    """Run Maven in `workshop`, whose repository lets an interrupted download go on."""
    jars = workshop / "jars"
    shutil.rmtree(jars, ignore_errors=True)
    workshop.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(POM, workshop / POM.name)
    command = [
        str(maven),
        "--batch-mode",
        "--quiet",
        "--strict-checksums",
        "--update-snapshots",  # or Maven remembers a failed download for a day
        "-Dstyle.color=never",
        "-Daether.dependencyCollector.impl=bf",  # fetches descriptors in parallel
        f"-Dmaven.repo.local={workshop / 'repository'}",
        f"-DoutputDirectory={jars}",
        "-DincludeScope=runtime",
        COPY_GOAL,
    ]
    environment = {**os.environ, "JAVA_HOME": str(java.parent.parent)}
    if java.is_relative_to(workshop.parent.resolve()):  # the private Java
        write_trust_store(workshop / "trusted.jks")
        options = os.environ.get("MAVEN_OPTS", "")
        environment["MAVEN_OPTS"] = f"-Djavax.net.ssl.trustStore=trusted.jks {options}"
    run = subprocess.run(
        command,
        cwd=workshop,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if run.returncode:
        report = re.sub(r"\x1b\[[\d;]*m|\[ERROR\]", "", run.stdout.partition("-> [Help")[0])
        cause = " ".join(report.split()).rpartition("Could not transfer artifact ")[2]
        raise ServerError(
            f"Maven cannot download Neo4j: {cause[:400] or f'exit status {run.returncode}'}. "
            "Check the network and Maven's settings.xml, or set NEO4J_URI."
        )
    return jars


def list_checksums(jars: Path) -> str:
    """A folder's files in the format of `sha256sum`."""
    return "".join(
        f"{hashlib.sha256(jar.read_bytes()).hexdigest()}  {jar.name}\n"
        for jar in sorted(jars.iterdir(), key=lambda jar: jar.name)
    )


def verify(jars: Path, checksums: str) -> None:
    """Refuse a folder in which a jar is changed, missing or unknown."""
    differing = set(list_checksums(jars).splitlines()) ^ set(checksums.splitlines())
    if differing:
        name = min(line.split(maxsplit=1)[1] for line in differing)
        raise ServerError(
            f"The download does not match sitegrove's checksums, starting at {name}. "
            "Try again, and check the mirror in Maven's settings.xml."
        )
