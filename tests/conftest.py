import gc
import secrets
import signal

import pytest

# Workers take whole files in this order, so that none is left alone with a long one at the end.
LONGEST = ("test_cluster.py", "test_docs.py", "web/", "backends/", "train/", "envs/", "test_")


def pytest_collection_modifyitems(items):
    def place(item):
        path = item.nodeid.removeprefix("tests/")
        return next((n for n, start in enumerate(LONGEST) if path.startswith(start)), len(LONGEST))

    items.sort(key=place)
    gc.freeze()  # Or every full collection walks all of torch again.


@pytest.fixture(autouse=True)
def same_deal(monkeypatch):
    """The site and `llgym play` draw their own seeds, and one deal can skip another's phases."""
    monkeypatch.setattr(secrets, "randbelow", lambda limit: 1)


@pytest.fixture
def ctrl_c():
    """Python's own handler, which a process that was started in the background lacks."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
