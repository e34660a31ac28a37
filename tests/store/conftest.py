import uuid

import pytest

from store.sample import load


@pytest.fixture(scope="package")
def stored(store):
    """The sample's current snapshot, in a site that has an earlier one too. Leave it as it is."""
    name = f"test-sample-{uuid.uuid4().hex[:8]}"
    load(store, name, "2024-01-01T10:00:00Z")
    yield load(store, name)
    store.delete(name)
