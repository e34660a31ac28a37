"""The version of the stored format, and the indexes that come with it."""

from __future__ import annotations

from sitegrove.store.database import Database, StoreError, Transaction
from sitegrove_cypher import statement
from sitegrove_loaders.records import Progress

FORMAT = 2
_SET_UP_TRIES = 4


def prepare(database: Database, progress: Progress) -> bool:
    """Set a database up or migrate it, if need be. Returns whether some change is unfinished."""
    if not (rows := database.read("schema/format")):
        _create_indexes(database)
        database.write("schema/set_format", format=FORMAT)
        return False
    if (found := rows[0]["format"]) > FORMAT:
        raise StoreError(
            f"This database holds sites in format {found}, and this sitegrove knows only "
            f"format {FORMAT}. Upgrade sitegrove."
        )
    if found < FORMAT or rows[0]["migrating"]:
        from sitegrove.store.migration import migrate_sites

        progress(
            f"Migrating the database to format {FORMAT}. If this is stopped, it goes on later."
        )
        _create_indexes(database)
        database.write("schema/migrate", format=FORMAT, migrating=True)
        migrate_sites(database, progress)
        database.write("schema/migrate", format=FORMAT, migrating=None)
    return bool(rows[0]["unfinished"])


def change_schema(database: Database, name: str) -> None:
    """Run a file of statements that create indexes."""

    def create(transaction: Transaction) -> None:
        for command in statement(name).split(";\n"):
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


def _create_indexes(database: Database) -> None:
    change_schema(database, "schema/indexes")
    for name in ("key", "correction_site", "host_site", "host_name", "site_host"):
        database.read("schema/await_index", name=f"sitegrove_{name}")
