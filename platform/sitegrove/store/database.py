"""The connection to Neo4j: transactions, and the driver's errors as one-line messages."""

from __future__ import annotations

import logging
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from sitegrove.connection import Connection
from sitegrove.deadline import within
from sitegrove_cypher import statement
from sitegrove_loaders.errors import SitegroveError

Row = dict[str, Any]
Transaction = neo4j.ManagedTransaction
_T = TypeVar("_T")

_URI = re.compile(r"(?i)(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\w:.%]+\])(:\d+)?/?(\?[^\s@]*)?")
_TRIES_AFTER_A_DELETION = 3
_OLDEST = (5, 26)  # labels and types as parameters
_TOO_OLD = "sitegrove needs Neo4j 5.26 or later."
_LARGER_HEAP = ": run `sitegrove server stop`, and set SITEGROVE_SERVER_HEAP, such as to 4g"
_ANSWER_SECONDS = 3.5
_PRIVATE_ANSWER_SECONDS = 60.0  # it is known to be up, and only ever slow
_RETRY_SECONDS = 30.0  # rides out a cluster's election
_PRIVATE_RETRY_SECONDS = 4.0  # it never comes back by itself, so only deadlocks are worth a retry

# Without a handler, logging prints the driver's retries over our own messages.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class StoreError(SitegroveError):
    """Neo4j cannot be used, or does not hold what was asked for."""


class _Unprinted(list[Any]):
    """The driver formats parameters for its log even when that is off, which doubles its CPU."""

    def __repr__(self) -> str:
        return f"<{len(self)} items>"


def run(transaction: Transaction, name: str, /, **parameters: object) -> list[Row]:
    """The rows of a statement file, within a transaction."""
    result = start(transaction, name, parameters)
    rows = [dict(record) for record in result]
    _finish(result)
    return rows


def count_changes(transaction: Transaction, name: str, parameters: Row) -> neo4j.SummaryCounters:
    """Run a statement file that returns nothing."""
    return _finish(start(transaction, name, parameters))


def start(transaction: Transaction, name: str, parameters: Row) -> neo4j.Result:
    quiet = {n: _Unprinted(v) if isinstance(v, list) else v for n, v in parameters.items()}
    # Each load upsets the statistics, and planning anew costs more than most statements do.
    # Index hints keep the first plan right at every size.
    cypher = statement(name).replace(":TYPES]", f":{'|'.join(parameters.get('types') or '_')}]")
    return transaction.run(f"CYPHER 5 replan=skip\n{cypher}", quiet)


def _finish(result: neo4j.Result) -> neo4j.SummaryCounters:
    """A result refers to itself, so it would keep each batch of a load until a full collection."""
    summary = result.consume()
    if summary.parameters:
        summary.parameters.clear()
    return summary.counters


class Database:
    """A checked connection. Several threads may use it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.is_private = connection.browser_url is not None
        # A bad address is never repeated, since it may hold a password.
        bad_address = StoreError(
            "NEO4J_URI must look like bolt://HOST:7687 or neo4j+s://HOST, "
            "with the login in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
        if not _URI.fullmatch(connection.uri):
            raise bad_address
        try:
            self._driver = neo4j.GraphDatabase.driver(
                connection.uri,
                auth=(connection.username, connection.password),
                max_transaction_retry_time=(
                    _PRIVATE_RETRY_SECONDS if self.is_private else _RETRY_SECONDS
                ),
                initial_retry_delay=0.1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.DriverError, ValueError):
            raise bad_address from None
        # In a cluster, reads must wait for the writes that came before them.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            self._verify()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    def read(self, name: str, /, **parameters: object) -> list[Row]:
        with self.session() as session:
            return session.execute_read(lambda transaction: run(transaction, name, **parameters))

    def write(self, name: str, /, **parameters: object) -> list[Row]:
        return self.transact(lambda transaction: run(transaction, name, **parameters))

    def transact(self, work: Callable[[Transaction], _T]) -> _T:
        """Do all of `work` or none of it.

        The driver repeats it only after a sure rollback, never when a commit's outcome is
        unknown, so nothing is written twice.
        """
        with self.session() as session:
            for _ in range(_TRIES_AFTER_A_DELETION):
                try:
                    return session.execute_write(work)
                except exceptions.ClientError as error:
                    # Another command deleted a node while this one waited for its lock.
                    if error.code != "Neo.ClientError.Statement.EntityNotFound":
                        raise
            return session.execute_write(work)

    @contextmanager
    def session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._connection.database,
                default_access_mode=access,
                bookmark_manager=self._bookmarks,
            ) as session:
                yield session
        except exceptions.Neo4jError as error:
            raise self._refusal(error) from error
        except exceptions.DriverError as error:
            raise StoreError(
                f"The connection to Neo4j at {self._connection.uri} was lost. "
                "Stored sites are unharmed; run the command again."
            ) from error
        except UnicodeEncodeError as error:
            raise StoreError("A name or value is not valid Unicode text.") from error

    def _verify(self) -> None:
        """Log in under one deadline. The driver's own are for each address, and omit DNS."""
        private = self.is_private
        try:
            seconds = _PRIVATE_ANSWER_SECONDS if private else _ANSWER_SECONDS
            agent = within(seconds, self._driver.get_server_info).agent
        except exceptions.Neo4jError as error:
            raise self._refusal(error) from None
        except UnicodeEncodeError:
            raise StoreError("The Neo4j address or login is not valid Unicode text.") from None
        except (exceptions.DriverError, OSError, ValueError, OverflowError) as error:
            advice = "See `sitegrove server logs`." if private else _advice(error)
            raise StoreError(f"No Neo4j answers at {self._connection.uri}. {advice}") from None
        if (version := tuple(map(int, re.findall(r"[/.](\d+)", agent)[:2]))) and version < _OLDEST:
            raise StoreError(f"{_TOO_OLD} The server at {self._connection.uri} is {agent}.")

    def _refusal(self, error: exceptions.Neo4jError) -> StoreError:
        code, uri = error.code or "", self._connection.uri
        if code.endswith(("Unauthorized", "AuthenticationRateLimit")):
            return StoreError(
                f"Neo4j at {uri} refused the login of {self._connection.username!r}. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if code.endswith("CredentialsExpired"):
            return StoreError(
                f"Neo4j at {uri} wants a new password for {self._connection.username!r}. "
                "Log in to its Browser to choose one, and put that in NEO4J_PASSWORD."
            )
        if code.endswith("DatabaseNotFound"):
            return StoreError(
                f"Neo4j at {uri} has no database {self._connection.database!r}. "
                "Check NEO4J_DATABASE."
            )
        said = first_line(error)
        if "OutOfMemory" in code:
            how = _LARGER_HEAP if self.is_private else ""
            return StoreError(
                f"Neo4j ran out of memory. Give it a larger heap{how}. It said: {said}"
            )
        if isinstance(error, exceptions.DatabaseError) or code.endswith("DatabaseUnavailable"):
            return StoreError(
                f"Neo4j at {uri} failed. See whether its disk is full, restart it, "
                f"and run the command again. It said: {said}"
            )
        return StoreError(f"Neo4j refused: {said}")


def first_line(error: exceptions.Neo4jError) -> str:
    return (error.message or error.code or "").strip().partition("\n")[0][:400]


def _advice(error: BaseException) -> str:
    # With neo4j://, the cause lies deep in a group of errors.
    said = "".join(traceback.format_exception(error, limit=0))
    if "looks like HTTP" in said:
        return "That is an HTTP port; NEO4J_URI needs the Bolt port, usually 7687."
    if isinstance(error, exceptions.ConfigurationError):  # it lacks an option of the driver
        return _TOO_OLD
    if "SSLCertVerificationError" in said:
        return "Its certificate is not trusted; +ssc in place of +s accepts a self-signed one."
    if "BoltSecurityError" in said:
        return "It does not encrypt, so NEO4J_URI must go without +s or +ssc."
    return "Check NEO4J_URI, or unset it to use the private server."
