"""Stored sites for the queries, Browser and the object models."""

import uuid

import pytest

from club import CORRECTIONS, current_pages, earlier_pages, other_records
from sitegrove.analysis.run import analyze_capture
from sitegrove.settings import Settings
from sketch import capture_of


@pytest.fixture(scope="session")
def publish(store):
    """Stores a capture under a name, and deletes it at the end."""
    names = set()

    def load(name, capture, corrections="", **settings):
        with store.draft(name, capture) as draft:
            snapshot = draft.publish(analyze_capture(capture, Settings(**settings), corrections))
        names.add(name)
        return snapshot

    yield load
    for name in names:
        store.delete(name)


@pytest.fixture(scope="session")
def club(publish):
    """The site's name."""
    name = f"test-club-{uuid.uuid4().hex[:8]}"
    earlier = capture_of(earlier_pages(), taken_at="2024-01-01T10:00:00Z")
    publish(name, earlier, CORRECTIONS + "parent /archive/report /\nparent /older /\n")
    publish(name, capture_of(current_pages(), *other_records()), CORRECTIONS)
    return name
