"""What a job is given to work with: workers, progress bars and the user's code."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from evorobo.parallel.cluster import Cluster
from evorobo.parallel.executors import Executor, Processes
from evorobo.physics import reference_engine
from evorobo.report.progress import Advance, progress_bar
from evorobo.store import RunFolder
from evorobo.user_code import UserCode


@dataclass(frozen=True)
class Runner:
    workers: int = 1  # On this machine.
    shows_progress: bool = False
    code: UserCode = field(default_factory=UserCode)
    scheduler: str | None = None
    shard: tuple[int, int] | None = None  # Which of how many, from 0.
    _open: list[Executor] = field(default_factory=list, init=False)

    def progress(self, label: str, total: int, done: int = 0) -> AbstractContextManager[Advance]:
        return progress_bar(label, total, shown=self.shows_progress, done=done)

    @contextmanager
    def executor(self) -> Iterator[Executor]:
        """Within one, all others are the same, so that workers start once."""
        if self._open:
            yield self._open[0]
            return
        with closing(Cluster(self.scheduler) if self.scheduler else Processes(self.workers)) as executor:
            self._open.append(executor)
            try:
                yield executor
            finally:
                self._open.clear()

    def in_reference(
        self, label: str, compute: Callable[[Any], Any], cases: Sequence[Any], folder: RunFolder, tag: str = ""
    ) -> tuple[list[Any], set[str]]:
        """A JSON value for each case, and the reference engines of the workers that computed them.

        The cases that a stopped job finished are not done again.
        """
        key, parts = label + tag + reference_engine().tag, folder.parts()
        rows: list[Any] = parts.get(key, [])
        engines = set(parts.get(f"{key} by", [reference_engine().name] if rows else []))
        with self.progress(label, len(cases), len(rows)) as advance, self.executor() as executor:
            is_one = len(cases) - len(rows) == 1 and not self.scheduler  # It takes less time than starting a worker.
            for row, engine in (map if is_one else executor.map)(partial(_signed, compute), cases[len(rows) :]):
                if engine not in engines:
                    folder.save_partial(f"{key} by", sorted(engines := engines | {engine}))
                rows.append(row)
                folder.save_partial(key, rows)
                advance(len(rows), "")
        return rows, engines


def _signed(compute: Callable[[Any], Any], case: object) -> tuple[Any, str]:
    return compute(case), reference_engine().name


def joined(engines: set[str]) -> str:
    return " and ".join(sorted(engines))
