"""Changes to a site in transactions of bounded size.

A small change is one transaction. Of a larger one, the steps that remain are stored and the site
is marked `pending`. Each further transaction removes the steps that it does, so any command can
carry on, and none is done twice.
"""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import msgspec
from isal import isal_zlib

from sitegrove.store.batches import Batch
from sitegrove.store.database import Database, Row, Transaction, run
from sitegrove.store.keys import Block, block_range, first_key
from sitegrove.store.owner import Owner, hold

BUDGET = 40_000  # the weight after which a transaction ends


def change(
    database: Database,
    site: str,
    pending: str,
    owner: Owner,
    decide: Callable[[Transaction], list[Batch]],
    further: Iterable[Batch] = (),
) -> None:
    """Do the steps that `decide` gives while the site is locked, and then the `further` ones.

    Those may be any number. Either all steps are done in the end, or none is.
    """
    few, many = _weigh_out(iter(further))
    staged = _stage(database, site, owner, many) if many else None

    def begin(transaction: Transaction) -> bool | None:
        """Whether steps remain, or None if an earlier change has to end first."""
        if _lock(transaction, site) is not None:
            return None
        steps = deque([*decide(transaction), *few])
        _advance(transaction, steps, BUDGET)
        if not steps and staged is None:
            run(transaction, "write/drop_empty_site", site=site)
            return False
        serial = staged or _open(transaction, site, owner)
        hold(transaction, serial, owner.token)
        _put(transaction, first_key(serial, Block.STEP), steps)
        run(transaction, "write/begin_change", site=site, serial=serial, pending=pending)
        return True

    while (remains := database.transact(begin)) is None:
        finish(database, site)
    if remains:
        finish(database, site)


def finish(database: Database, site: str) -> None:
    """Do what is left of a site's change, beside anyone else who is at it."""

    def go_on(transaction: Transaction, done: int) -> int | None:
        """The key from which to go on."""
        start: int
        if (serial := _lock(transaction, site)) is not None:
            start, end = block_range(serial, Block.STEP)
            start, budget = done if start <= done < end else start, BUDGET
            while taken := run(transaction, "write/take_step", start=start, end=end):
                start, steps = taken[0]["key"], deque([_decode(taken[0]["body"])])
                if (budget := _advance(transaction, steps, budget)) <= 0:
                    _put(transaction, start, steps)
                    return int(start)
            run(transaction, "write/end_change", site=site)
        run(transaction, "write/drop_empty_site", site=site)
        return None

    key: int | None = 0
    while key is not None:
        key = database.transact(partial(go_on, done=key))


def _advance(transaction: Transaction, steps: deque[Batch], budget: int) -> int:
    """Do steps from the left until the budget is spent, and return the rest of it."""
    while steps and budget > 0:
        step = steps.popleft()
        rows = run(transaction, step.statement, **step.parameters)
        budget -= step.weight
        if limit := step.parameters.get("limit"):
            budget -= rows[0]["done"]
            if rows[0]["done"] == limit:
                onward = {"start": rows[0]["last"] + 1} if "last" in rows[0] else {}
                steps.appendleft(step._replace(parameters=step.parameters | onward))
    return budget


def _weigh_out(steps: Iterator[Batch]) -> tuple[list[Batch], Iterator[Batch] | None]:
    """All the steps as a list if one transaction can take them, and else as they come."""
    few, weight = [], 0
    for step in steps:
        few.append(step)
        if (weight := weight + step.weight) > BUDGET:
            return [], chain(few, steps)
    return few, None


def _stage(database: Database, site: str, owner: Owner, steps: Iterator[Batch]) -> int:
    """Store steps in a draft, which is purged like any other if the change never begins."""

    def write(transaction: Transaction, key: int, step: Batch) -> None:
        _put(transaction, key, [step])
        hold(transaction, serial, owner.token)

    serial = database.transact(lambda transaction: _open(transaction, site, owner))
    # The first half of the keys is for the steps that come before these.
    for key, step in enumerate(steps, sum(block_range(serial, Block.STEP)) // 2):
        database.transact(partial(write, key=key, step=step))
    return serial


def _lock(transaction: Transaction, site: str) -> int | None:
    """The serial number under which the site's remaining steps lie, if it has any."""
    serial: int | None = run(transaction, "write/lock_site", site=site)[0]["steps"]
    return serial


def _open(transaction: Transaction, site: str, owner: Owner) -> int:
    return int(run(transaction, "write/open_draft", site=site, owner=owner.token)[0]["serial"])


def _put(transaction: Transaction, first: int, steps: Iterable[Batch]) -> None:
    bodies = (isal_zlib.compress(msgspec.msgpack.encode(step), 1) for step in steps)
    rows: list[Row] = [{"key": key, "body": body} for key, body in enumerate(bodies, first)]
    run(transaction, "write/nodes", rows=rows)


def _decode(body: bytes) -> Batch:
    return msgspec.msgpack.decode(zlib.decompress(body), type=Batch)
