"""The private server's settings: loopback only, no outside calls, tuned for bulk loads."""

import os
import random
import re
import socket

import psutil

from sitegrove.server.errors import ServerError
from sitegrove.server.instance import HOST

MEBIBYTE = 2**20
HEAP_VARIABLE = "SITEGROVE_SERVER_HEAP"
PORTS = range(20_000, 32_000)  # below those that systems give to outgoing connections
# By default the optimising compiler takes half of Java's CPU time during the first loads.
CHEAP_COMPILER = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:MaxInlineLevel=4",
    "-XX:FreqInlineSize=70",
    "-XX:InlineSmallCode=500",
    "-XX:LoopOptsCount=5",
    "-XX:-DoEscapeAnalysis",
    "-XX:Tier3DelayOn=1",
    "-XX:Tier3DelayOff=0",
)


def choose_port(previous: int | None, other_than: int | None = None) -> int:
    """The previous port if it is free, so that bookmarks keep working, or else a random one."""
    candidates = random.SystemRandom().sample(PORTS, 50)
    for port in [previous, *candidates] if previous else candidates:
        if port != other_than and _is_free(port):
            return port
    raise ServerError(f"Neo4j finds no free port on {HOST}.")


def _is_free(port: int) -> bool:
    with socket.socket() as probe:
        if os.name == "posix":  # as Java does, so closed connections do not count
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError:
            return False
    return True


def _memory_share(divisor: int, at_most: int) -> int:
    """Neo4j refuses to start if heap and page cache together exceed the machine's memory."""
    return min(at_most, psutil.virtual_memory().total // MEBIBYTE // divisor)


def _heap_mebibytes() -> int:
    chosen = os.environ.get(HEAP_VARIABLE, "").strip()
    if not chosen:
        return _memory_share(2, at_most=2048)
    if not (size := re.fullmatch(r"([1-9]\d*) *([mg])(?:i?b)?", chosen.lower())):
        raise ServerError(f"{HEAP_VARIABLE} is {chosen!r}. Give a size such as 4g or 1500m.")
    return int(size[1]) * (1024 if size[2] == "g" else 1)


def java_options() -> list[str]:
    opened = ("java.nio", "java.io", "sun.nio.ch")
    heap = _heap_mebibytes()
    return [
        f"-Xmx{heap}m",
        f"-Xms{heap // 2}m",
        "-XX:+UseParallelGC",  # a load needs throughput, not short pauses
        "-XX:-UsePerfData",
        *CHEAP_COMPILER,
        "-Dfile.encoding=UTF-8",
        "-Djava.awt.headless=true",
        "-Dio.netty.tryReflectionSetAccessible=true",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened),
    ]


def neo4j_conf(bolt_port: int, http_port: int, guide: str) -> str:
    # Community cannot turn off Browser's calls to outside services, but this policy blocks them.
    content_policy = (
        "default-src 'self' data:; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        f"connect-src 'self' ws://{HOST}:{bolt_port}; object-src 'none'; frame-ancestors 'none'"
    )
    settings = {
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.listen_address": f":{bolt_port}",
        "server.bolt.advertised_address": f":{bolt_port}",
        "server.http.listen_address": f":{http_port}",
        "server.http.advertised_address": f":{http_port}",
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.security.http_static_content_security_policy_header": content_policy,
        "browser.remote_content_hostname_whitelist": HOST,
        "browser.post_connect_cmd": f"guide http://{HOST}:{http_port}/browser/{guide}",
        # These two keep LOAD CSV away from local files and the network.
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
        "server.memory.pagecache.size": f"{_memory_share(8, at_most=1024)}m",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.tx_log.rotation.size": "32MiB",
        "db.tx_log.preallocate": "false",
        "db.checkpoint": "VOLUME",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",  # or a stop takes 10 s
    }
    lines = [f"{key}={value}" for key, value in settings.items()]
    return "\n".join(["# sitegrove writes this file at every start.", *lines, ""])
