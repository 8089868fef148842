"""Spreads work over this machine's cores or over a Dask cluster. Results never depend on which, or on how many."""

import os
import pickle
import signal
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any, Protocol

import cloudpickle
import loky

from evorobo.errors import InputError, WorkerDiedError
from evorobo.parallel import signals
from evorobo.parallel.cluster import Cluster
from evorobo.parallel.shared_task import Chunking, SharedTask
from evorobo.search import Genomes, Scores, Task
from evorobo.search.base import Indices

MAX_WORKERS, MAX_DEATHS = 1024, 3
CLUSTER_CHUNKS = 16  # A cluster takes some milliseconds over each call, so it gets so many chunks in one.


def worker_count(workers: int | None) -> int:
    """By default, the cores that this process may use."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, got {workers}")
    return workers or int(loky.cpu_count())


class Executor(Protocol):
    @property
    def size(self) -> int: ...

    def map(self, function: Callable[..., Any], *arguments: Sequence[Any]) -> Iterator[Any]:
        """The results in order."""

    def close(self) -> None: ...


class Processes:
    """Unlike the standard library's, these need no main guard in a script, and can run functions from a notebook."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.pool: Any = None

    def map(self, function: Callable[..., Any], *arguments: Sequence[Any]) -> Iterator[Any]:
        calls, done, deaths = list(zip(*arguments, strict=True)), 0, 0
        if self.size == 1:
            yield from (function(*call) for call in calls)
            return
        while done < len(calls):
            self.pool = self.pool or loky.ProcessPoolExecutor(self.size, initializer=_serve, initargs=(os.getpid(),))
            try:
                futures: deque[Future[Any]] = deque(self.pool.submit(function, *call) for call in calls[done:])
                while futures:
                    yield futures.popleft().result()  # A future that was kept would keep its result.
                    done, deaths = done + 1, 0
            except loky.BrokenProcessPool as error:  # One died, and took the pool with it.
                self.close()
                if (deaths := deaths + 1) == MAX_DEATHS:
                    raise WorkerDiedError from error

    def close(self) -> None:
        if self.pool:
            self.pool.shutdown(kill_workers=True)
        self.pool = None


class Threads:
    """For work that mostly waits for a GPU."""

    def __init__(self, size: int, initializer: Callable[[], None]) -> None:
        self.size, self.pool = size, ThreadPoolExecutor(size, initializer=initializer)

    def map(self, function: Callable[..., Any], *arguments: Sequence[Any]) -> Iterator[Any]:
        return self.pool.map(function, *arguments)

    def close(self) -> None:
        self.pool.shutdown(cancel_futures=True)


def _serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    signals.listen()
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """A worker that outlived a killed run would go on writing to it."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


def in_processes(function: Callable[[Any], Any], items: Sequence[Any], workers: int) -> Iterator[Any]:
    with closing(Processes(max(1, min(workers, len(items))))) as executor:
        yield from executor.map(function, items)


_served = threading.local()  # Each thread of a worker has its own copy of the task, as PyBullet cannot be shared.


def _evaluate(name: str, pickled: bytes, genomes: Genomes, seeds: Indices, condition: int) -> Scores:
    if getattr(_served, "name", None) != name:
        task, chunking = pickle.loads(pickled)
        _served.name, _served.task = name, SharedTask(task, chunking, lambda: 1, partial(map, task.evaluate))
    scores: Scores = _served.task.evaluate(genomes, seeds, condition)
    return scores


@contextmanager
def shared(task: Task, chunking: Chunking, executor: Executor) -> Iterator[Task]:
    """The same task, evaluated by the executor. On this machine that is by threads, if the task allows them."""
    if chunking.is_on_gpu:
        yield task
    elif isinstance(executor, Processes) and executor.size == 1:
        yield SharedTask(task, chunking, lambda: 1, partial(map, task.evaluate))
    elif isinstance(executor, Processes) and chunking.threadsafe:
        with ThreadPoolExecutor(executor.size) as threads:
            yield SharedTask(task, chunking, lambda: executor.size, partial(threads.map, task.evaluate))
    else:
        evaluate = partial(_evaluate, uuid.uuid4().hex, cloudpickle.dumps((task, chunking)))
        spread = executor.map
        if isinstance(executor, Cluster):
            chunking, spread = chunking._replace(chunk=chunking.chunk * CLUSTER_CHUNKS), executor.map_at_once
        yield SharedTask(task, chunking, lambda: executor.size, partial(spread, evaluate))
