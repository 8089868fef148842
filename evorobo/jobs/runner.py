"""Carries jobs out: makes and locks their folders, and gives them workers, progress bars and the user's code."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.cluster import Cluster
from evorobo.jobs.experiment_file import anchored, experiment_text, is_label, labels, read_stored
from evorobo.jobs.study import Study
from evorobo.jobs.user_code import UserFitness, UserFunction, built_in, fingerprints
from evorobo.jobs.workers import Processes, Team, shared
from evorobo.physics import Reference
from evorobo.report.progress import Advance, progress_bar
from evorobo.search import Task
from evorobo.store import EXPERIMENT, SUMMARY, Files, RunFolder, Summary
from evorobo.tasks import Measure
from evorobo.tasks.pace import FITNESS
from evorobo.tasks.shared import Grain

FINGERPRINTS = "code.json"


@dataclass(frozen=True)
class Runner:
    workers: int  # On this machine.
    shows_progress: bool
    user_code: dict[str, UserFunction] = field(default_factory=dict)  # By label.
    scheduler: str | None = None
    shard: tuple[int, int] | None = None  # Which of how many, from 0.

    def users(self, key: str, name: str) -> UserFunction:
        label = Path(name).name
        if label not in self.user_code:
            how = "in Python, as code=..." if label.startswith("python:") else f"as --code {label}"
            raise InputError(f"this run has a {key} of its own, {label}; if you trust it, pass it again {how}")
        return replace(self.user_code[label], key=key)

    def check_code(self, job: Job, folder: RunFolder) -> None:
        """A study would only find each of its runs failing. An edit is allowed, as it may mend a fault."""
        if (needed := labels(job.values)) and not folder.is_finished and job.replicates():
            for label in needed:
                self.users("part", label)
        made_with = folder.read_json(FINGERPRINTS) if folder.has(FINGERPRINTS) else {}
        for label, fingerprint in fingerprints(self.user_code).items():
            if made_with.get(label, fingerprint) != fingerprint:
                logging.getLogger("evorobo").warning(
                    "%s has changed, but the run keeps its earlier results. If it scores otherwise, start anew.", label
                )

    def fitness(self, name: str) -> Measure:
        return UserFitness(self.users("fitness", name)) if is_label(name) else built_in("fitness", name, FITNESS)

    def progress(self, label: str, total: int, done: int = 0) -> AbstractContextManager[Advance]:
        return progress_bar(label, total, shown=self.shows_progress, done=done)

    def team(self, most: int = sys.maxsize) -> AbstractContextManager[Team]:
        return closing(Cluster(self.scheduler) if self.scheduler else Processes(max(1, min(self.workers, most))))

    @contextmanager
    def shared(self, task: Task, grain: Grain) -> Iterator[Task]:
        with self.team() as team, shared(task, grain, team) as spread:
            yield spread

    def rows(
        self, label: str, compute: Callable[[Any], Any], cases: Sequence[Any], folder: RunFolder, tag: str = ""
    ) -> list[Any]:
        """A JSON value for each case, computed in parallel. Those that a stopped job finished are not done again."""
        key = label + tag + Reference.tag
        rows: list[Any] = folder.parts().get(key, [])
        with self.progress(label, len(cases), len(rows)) as advance, self.team(len(cases) - len(rows)) as team:
            for row in team.map(compute, cases[len(rows) :]):
                rows.append(row)
                folder.put_by(key, rows)
                advance(len(rows), "")
        return rows

    def start(self, job: Job, out: str | Path | None) -> tuple[Job, RunFolder]:
        """Makes the run folder, unless the input is bad. One that holds the same experiment is taken up again."""
        job, files = job.gather(self)
        experiment_text(job.values)  # Refuses what cannot be stored.
        if self.shard and not (job.replicates() and out):
            raise InputError("a shard is part of a study with several seeds or variants, and all must name one out")
        with self.team():  # A scheduler that cannot be reached is bad input too.
            folder = RunFolder.create(out, job.kind)
        with folder.locked(waiting=bool(self.shard)):
            if folder.has(EXPERIMENT):
                _take_up(job, files, folder, self)
            else:
                _store(job, files, folder)
                if made_with := fingerprints(self.user_code):
                    folder.write_json(FINGERPRINTS, made_with)
        if self.shows_progress:
            print(f"Writing to {folder.path}", file=sys.stderr)
        return _as_stored(job, folder), folder

    def finish(self, job: Job, folder: RunFolder) -> Summary:
        if self.shard and job.replicates():
            return Study(job, folder, self).run_shard(*self.shard)
        if not folder.is_finished:
            with folder.locked():
                folder.finish(Study(job, folder, self).run() if job.replicates() else job.execute(folder, self))
        return dict(folder.read_json(SUMMARY))

    def prepare(self, parent: RunFolder, name: str, job: Job) -> tuple[Job, RunFolder]:
        """A folder for a job, inside another job's."""
        folder = RunFolder(parent.path / name)
        if not folder.has(EXPERIMENT):
            _store(*job.gather(self), folder)
        return job.parse(read_stored(folder.path), folder.path / EXPERIMENT), folder

    def within(self, parent: RunFolder, name: str, job: Job) -> Summary:
        return self.finish(*self.prepare(parent, name, job))


def _store(job: Job, files: Files, folder: RunFolder) -> None:
    """The experiment file comes last, as it marks the folder as a run."""
    for name, content in (files | {EXPERIMENT: experiment_text(job.values).encode()}).items():
        folder.write(name, content)


def _take_up(job: Job, files: Files, folder: RunFolder, runner: Runner) -> None:
    values, wanted = read_stored(folder.path), _as_stored(job, folder)
    if values.get("kind") == job.kind:
        for stored, inputs in _spellings(job.parse(values), files, folder, runner):
            if wanted.goes_on_from(stored) and all(inputs.get(name, new) == new for name, new in files.items()):
                if wanted != stored:
                    folder.remove(SUMMARY)
                    _store(job, files, folder)
                return
    raise InputError(
        f"{folder.path} already exists with another experiment, and nothing is overwritten; "
        f"name a new folder, or go on with: evorobo resume {folder.path}"
    )


def _spellings(stored: Job, names: Iterable[str], folder: RunFolder, runner: Runner) -> Iterator[tuple[Job, Files]]:
    """An experiment and its input files as they were stored, and then as this release would store them."""
    yield stored, {name: (folder.path / name).read_bytes() for name in names if folder.has(name)}
    with suppress(InputError):  # Such as that it has other code of the user's.
        today, inputs = stored.gather(runner)
        yield _as_stored(today, folder), inputs


def _as_stored(job: Job, folder: RunFolder) -> Job:
    """The job as `resume` will read it, so that it uses the folder's copies from the start."""
    return job.parse(anchored(job.values, folder.path))
