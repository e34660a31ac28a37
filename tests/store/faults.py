"""Real commands, held at an exact statement so that a test can strike there."""

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import psutil

from sitegrove.store import database
from sitegrove.store.database import Database
from sketch import html
from store.relay import relay_to

# A limit on the size of files fails writes as a full disk does, and needs no privilege.
CAN_LIMIT_FILES = hasattr(psutil, "RLIMIT_FSIZE")
IN_PURGE = "write/withdraw write/purge_nodes"  # its own purge, not one of another test's draft
IN_STEPS = "write/begin_change write/lock_site"  # after the first of a change's transactions
SMALL_STEPS = "from sitegrove.store import steps; steps.BUDGET = 4; "
THREE_PAGES = {"/": html("Home", "a.html", "b.html"), "/a.html": html("A"), "/b.html": html("B")}


@contextmanager
def paused(connection, statements, *arguments, in_steps=False):
    """The running command, held at the last of some statements, and the event that frees it."""
    program = f"{SMALL_STEPS * in_steps}from sitegrove.cli import main; main()"
    with (
        relay_to(connection, statements.split()) as relay,
        subprocess.Popen(
            [sys.executable, "-c", program, *map(str, arguments)],
            env=os.environ | relay.environment,
            stderr=subprocess.PIPE,
            text=True,
        ) as command,
    ):
        try:
            while not relay.reached.wait(0.05):
                assert command.poll() is None, command.stderr.read()
            yield command, relay.resume
        finally:
            command.kill()
            command.wait()


class Killed(BaseException):
    """Stands for the end of the process."""


@contextmanager
def killed_before(monkeypatch, number, statements):
    """Let this thread die before the nth transaction that runs one of some statements.

    Yields a list, which gets an item if it came to that.
    """
    transact, start, thread = Database.transact, database.start, threading.current_thread()
    seen, deaths = [], []

    def counting(self, work):
        def watched(transaction):
            ran.clear()
            outcome = work(transaction)
            if ran and threading.current_thread() is thread:
                seen.append(None)
                if len(seen) > number:
                    deaths.append(None)
                    raise Killed
            return outcome

        return transact(self, watched)

    def noting(transaction, name, parameters):
        if name in statements.split():
            ran.append(name)
        return start(transaction, name, parameters)

    ran = []
    with monkeypatch.context() as patch, suppress(Killed):
        patch.setattr(Database, "transact", counting)
        patch.setattr(database, "start", noting)
        yield deaths


def soon(condition):
    """Another test's load may have taken the purge over, and still be at it."""
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


def assert_one_line(command, words):
    lines = command.communicate()[1].splitlines()
    assert command.returncode != 0
    assert len(lines) == 1, lines
    assert words in lines[0]
