"""Large changes go in bounded transactions, and any later command finishes them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import pytest

from sitegrove.store import Store, batches, steps
from sitegrove.store.database import run
from store.faults import killed_before, soon
from store.graphs import dump, execute, lasting, nodes_left, serials, shown
from store.sample import MEMORY, SPORT, STORY, comparable, load, sample_analysis

PENDING = "MATCH (s:Site {name: $site}) RETURN s.pending AS pending"


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(batches, "WEIGHT", 5)
    monkeypatch.setattr(steps, "BUDGET", 12)


def moved():
    analysis = sample_analysis()
    analysis.tree.parent[STORY] = SPORT
    analysis.sections.section[STORY] = 2
    analysis.subjects.merged[:] += 0.125
    return replace(analysis, tags={STORY: ("moved",)})


def each_death(monkeypatch, work):
    """Let the work die in its first transaction on the site, then in its second, and so on."""
    for number in count():
        with killed_before(monkeypatch, number, "write/lock_site") as deaths:
            work()
        if not deaths:
            assert number > 2
            return
        yield number


def test_a_switch_that_dies_at_any_step_is_undone_or_finished(store, site_name, monkeypatch):
    load(store, site_name)
    seen = set()
    for number in each_death(monkeypatch, lambda: load(store, site_name)):
        seen.update(row["pending"] for row in execute(store, PENDING, site=site_name))
        current, *past = store.snapshots(site_name)
        assert len(past) == number
        assert shown(store, site_name) == {current.id: 7}
        assert shown(store, site_name, "Center") == {current.id: 3}
        assert shown(store, site_name, "PastPage") == {info.id: 7 for info in past}
    assert "switch" in seen
    assert execute(store, PENDING, site=site_name) == [{"pending": None}]


def test_a_patch_that_dies_at_any_step_is_undone_or_finished(store, site_name, monkeypatch):
    load(store, site_name)
    before = lasting(dump(store, site_name))
    for number in each_death(
        monkeypatch, lambda: store.revision(site_name).publish(moved(), MEMORY)
    ):
        wanted = moved() if number else sample_analysis()
        read = store.read(site_name).analysis
        assert comparable((read.tree, read.subjects)) == comparable((wanted.tree, wanted.subjects))
        assert (store.memory(site_name) is not None) == bool(number)
        store.revision(site_name).publish(sample_analysis())
        assert lasting(dump(store, site_name)) == before


def test_a_deletion_that_dies_is_finished_by_opening_the_store(store, site_name, monkeypatch):
    for _ in range(2):
        load(store, site_name)
    store.remember(site_name, MEMORY)
    before = serials(store, site_name)
    with killed_before(monkeypatch, 1, "write/lock_site") as deaths:
        store.delete(site_name)
    assert deaths
    with Store(store.connection):
        assert soon(lambda: [nodes_left(store, serial) for serial in before] == [0, 0])
    assert execute(store, PENDING, site=site_name) == []
    assert store.memory(site_name) is None


def test_a_site_may_go_while_another_command_waits_to_finish_its_change(store, site_name):
    waiting = "SHOW TRANSACTIONS YIELD status, parameters WHERE status STARTS WITH 'Blocked'"
    store.database.write("write/lock_site", site=site_name)
    with (
        ThreadPoolExecutor(1) as other,
        store.database.session() as session,
        session.begin_transaction() as transaction,
    ):
        run(transaction, "write/lock_site", site=site_name)
        finished = other.submit(steps.finish, store.database, site_name)
        assert soon(lambda: site_name in str(execute(store, waiting)))
        run(transaction, "write/drop_empty_site", site=site_name)
        transaction.commit()
        finished.result()
    assert execute(store, PENDING, site=site_name) == []
