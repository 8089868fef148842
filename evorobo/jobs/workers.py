"""Spreads work over the processor's cores. Results never depend on how many there are."""

import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import loky

from evorobo.errors import InputError
from evorobo.physics import Engine
from evorobo.search import Genomes, Scores, Task
from evorobo.search.base import Indices
from evorobo.tasks.shared import SharedTask

MAX_WORKERS = 1024
IDLE_SECONDS = 20  # An idle process leaves after this long, so none outlives a run that was killed.

_task: Task  # In a worker process, the task that it serves.


def worker_count(workers: int | None) -> int:
    """By default, the cores that this process may use."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, got {workers}")
    return workers or int(loky.cpu_count())


@contextmanager
def _processes(workers: int, task: Task | None = None) -> Iterator[Executor]:
    """Unlike the standard library's, these need no main guard in a script, and can run functions from a notebook."""
    pool = loky.ProcessPoolExecutor(workers, timeout=IDLE_SECONDS, initializer=_serve, initargs=(task,))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _serve(task: Task) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.


def _evaluate(genomes: Genomes, seeds: Indices, condition: int) -> Scores:
    return _task.evaluate(genomes, seeds, condition)


@contextmanager
def process_map(workers: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A function like `map`, over processes that stay for its next call."""
    if workers <= 1:
        yield map
    else:
        with _processes(workers) as pool:
            yield partial(_map, pool)


def _map(pool: Executor, function: Callable[..., Any], *arguments: Sequence[Any]) -> Iterator[Any]:
    futures = [pool.submit(function, *each) for each in zip(*arguments, strict=True)]
    return (future.result() for future in futures)


def in_processes(function: Callable[[Any], Any], items: Sequence[Any], workers: int) -> Iterator[Any]:
    with process_map(min(workers, len(items))) as spread:
        yield from spread(function, items)


@contextmanager
def shared(task: Task, engine: type[Engine], workers: int) -> Iterator[Task]:
    """The same task, evaluated by threads if its engine allows that, and else by processes."""
    if workers == 1:
        yield SharedTask(task, engine, workers, partial(map, task.evaluate))
    elif engine.threadsafe:
        with ThreadPoolExecutor(workers) as threads:
            yield SharedTask(task, engine, workers, partial(threads.map, task.evaluate))
    else:
        with _processes(workers, task) as pool:
            yield SharedTask(task, engine, workers, partial(_map, pool, _evaluate))
