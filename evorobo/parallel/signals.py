"""A cluster asks a job to stop with SIGTERM. A search then finishes its batch and saves; all else is saved already."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_is_deferred = threading.Event()
is_asked = threading.Event()


def listen() -> None:
    """For a process of evorobo's own. In the user's, signals are the user's."""
    signal.signal(signal.SIGTERM, lambda *_: is_asked.set() if _is_deferred.is_set() else leave())


def leave() -> None:
    sys.exit(128 + signal.SIGTERM)


@contextmanager
def deferred() -> Iterator[None]:
    """Within this, it is for the code to look at `is_asked`."""
    _is_deferred.set()
    try:
        yield
    finally:
        _is_deferred.clear()
    if is_asked.is_set():
        leave()
