"""Where a private server keeps its files, and whether it is running."""

from __future__ import annotations

import hashlib
import json
import socket
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

from sitegrove.connection import Connection
from sitegrove.home import home
from sitegrove.server.errors import ServerError

HOST = "127.0.0.1"
RECORD_FORMAT = 1


@dataclass(frozen=True)
class Launch:
    """The record of the latest start. The process may have ended since."""

    pid: int
    bolt_port: int
    http_port: int


@dataclass(frozen=True)
class Instance:
    """The private server of one sitegrove home."""

    home: Path = field(default_factory=home)

    @property
    def folder(self) -> Path:
        return self.home / "neo4j"

    @property
    def downloads(self) -> Path:
        return self.home / "downloads"

    @property
    def log(self) -> Path:
        return self.folder / "logs" / "console.log"

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    @property
    def static(self) -> Path:
        """The folder on the class path from which Neo4j serves `browser/`."""
        return self.folder / "static"

    @property
    def entrances(self) -> Path:
        """Served to whoever knows a file's name: folders are not listed. A start empties it."""
        return self.static / "browser" / "sitegrove"

    @property
    def guide(self) -> Path:
        """The guide that Browser opens after a login, under a name that others cannot guess."""
        name = hashlib.sha256(self.password_file.read_bytes()).hexdigest()[:24]
        return self.static / "browser" / f"guide-{name}.html"

    @property
    def home_argument(self) -> str:
        """What tells this server's process from a later one that has the same id."""
        return f"--home-dir={self.folder}"

    def last_launch(self) -> Launch | None:
        try:
            record = json.loads((self.folder / "launch.json").read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        if record.pop("format") > RECORD_FORMAT:
            raise ServerError(f"A newer sitegrove has used {self.folder}. Upgrade sitegrove.")
        return Launch(**record)

    def record(self, launch: Launch) -> None:
        unfinished = self.folder / "launch.unfinished"
        unfinished.write_text(json.dumps({"format": RECORD_FORMAT, **asdict(launch)}))
        unfinished.replace(self.folder / "launch.json")

    def process(self) -> psutil.Process | None:
        """The server's process, if it is starting or running."""
        if (launch := self.last_launch()) is None:
            return None
        try:
            process = psutil.Process(launch.pid)
            arguments = process.cmdline()
            if not arguments and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)  # a process shows no arguments while it loads its program
                arguments = process.cmdline()
        except psutil.Error:
            return None
        return process if self.home_argument in arguments else None

    def connection(self) -> Connection | None:
        """How to reach the server, or None unless it is ready for queries."""
        if self.process() is None or (launch := self.last_launch()) is None:
            return None
        # Neo4j opens its web port last, when the database and Bolt are up.
        for port in (launch.http_port, launch.bolt_port):
            with socket.socket() as probe:
                probe.settimeout(2)
                if probe.connect_ex((HOST, port)):
                    return None
        try:
            password = self.password_file.read_text().strip()
        except OSError as error:
            raise ServerError(f"Cannot read {self.password_file}: {error.strerror}.") from error
        return Connection(
            f"bolt://{HOST}:{launch.bolt_port}",
            password=password,
            database="neo4j",
            browser_url=f"http://{HOST}:{launch.http_port}/browser/",
        )
