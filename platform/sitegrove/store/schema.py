"""The version of the stored format, and the indexes that come with it."""

from __future__ import annotations

from sitegrove.store.database import Database, StoreError, Transaction
from sitegrove_cypher import statement

FORMAT = 1
_SET_UP_TRIES = 4


def prepare(database: Database) -> None:
    """Check the format of a database, or set up one that sitegrove has not used."""
    if not (rows := database.read("schema/format")):
        _set_up(database)
    elif (found := rows[0]["format"]) != FORMAT:
        raise StoreError(
            f"This database holds sites in format {found}, and this sitegrove knows only "
            f"format {FORMAT}. Upgrade sitegrove."
        )


def _set_up(database: Database) -> None:
    def create(transaction: Transaction) -> None:
        for command in statement("schema/indexes").split(";\n"):
            transaction.run(command).consume()

    # IF NOT EXISTS is checked before the lock is taken, so first connections that come at once
    # can fail or deadlock. One wins each time, and commits every index.
    for tries_left in reversed(range(_SET_UP_TRIES)):
        try:
            database.transact(create)
            break
        except StoreError:
            if not tries_left:
                raise
    database.read("schema/await_index", name="sitegrove_key")
    database.write("schema/set_format", format=FORMAT)
