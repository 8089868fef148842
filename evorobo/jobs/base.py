"""A job is the settings of an experiment, with the code that carries it out in a run folder."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field

from evorobo.errors import InputError, choose
from evorobo.jobs.experiment_file import anchored, experiment_text
from evorobo.jobs.replicates import summarise_seeds
from evorobo.jobs.results import Result
from evorobo.jobs.user_code import UserFitness, UserFunction, is_label
from evorobo.jobs.workers import in_processes
from evorobo.report.progress import Advance, progress_bar
from evorobo.settings import Settings
from evorobo.store import EXPERIMENT, SUMMARY, Files, RunFolder, Summary
from evorobo.tasks import Measure
from evorobo.tasks.pace import FITNESS


class Job(Settings):
    result: ClassVar[type[Result]] = Result

    kind: str
    seed: int = Field(0, ge=0, lt=2**62)
    seeds: int = Field(1, ge=1, le=1000)  # More than one repeats the job with the seeds that follow.

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        """Checks all input. Returns the job with its defaults spelt out, and copies of the files that it then names."""
        return self, {}

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        """Does whatever the folder shows to be still undone."""
        raise NotImplementedError


@dataclass(frozen=True)
class Runner:
    workers: int
    shows_progress: bool
    user_code: dict[str, UserFunction] = field(default_factory=dict)  # By label.

    def users(self, key: str, name: str) -> UserFunction:
        label = Path(name).name
        if label not in self.user_code:
            option = key if key in ("fitness", "trial") else "code"
            how = f"in Python, to resume({option}=...)" if label.startswith("python:") else f"as --{option}"
            raise InputError(f"this run has a {key} of its own, {label}; to go on, pass it again {how}")
        return replace(self.user_code[label], key=key)

    def fitness(self, name: str) -> Measure:
        return UserFitness(self.users("fitness", name)) if is_label(name) else choose("fitness", name, FITNESS)

    def progress(self, label: str, total: int, done: int = 0) -> AbstractContextManager[Advance]:
        return progress_bar(label, total, shown=self.shows_progress, done=done)

    def start(self, job: Job, out: str | Path | None) -> tuple[Job, RunFolder]:
        """Makes the run folder, unless the input is bad."""
        job, files = job.gather(self)
        folder = RunFolder.create(out, job.kind)
        if self.shows_progress:
            print(f"Writing to {folder.path}", file=sys.stderr)
        _store(job, files, folder)
        return _as_stored(job, folder), folder

    def finish(self, job: Job, folder: RunFolder) -> Summary:
        if not folder.has(SUMMARY):
            folder.finish(job.execute(folder, self) if job.seeds == 1 else self._replicate(job, folder))
        return dict(folder.read_json(SUMMARY))

    def within(self, parent: RunFolder, name: str, job: Job) -> Summary:
        """Runs, or goes on with, a job in a folder inside another job's."""
        folder = RunFolder(parent.path / name)
        job, files = job.gather(self)
        if not folder.has(EXPERIMENT):
            _store(job, files, folder)
        return self.finish(_as_stored(job, folder), folder)

    def rows(
        self, label: str, compute: Callable[[Any], Any], cases: Sequence[Any], folder: RunFolder, tag: str = ""
    ) -> list[Any]:
        """A JSON value for each case, computed in parallel. Those that a stopped job finished are not done again."""
        rows: list[Any] = folder.parts().get(label + tag, [])
        with self.progress(label, len(cases), len(rows)) as advance:
            for row in in_processes(compute, cases[len(rows) :], self.workers):
                rows.append(row)
                folder.put_by(label + tag, rows)
                advance(len(rows), "")
        return rows

    def _replicate(self, job: Job, folder: RunFolder) -> Summary:
        seeds = range(job.seed, job.seed + job.seeds)
        summaries = {s: self.within(folder, f"seed-{s}", job.model_copy(update={"seed": s, "seeds": 1})) for s in seeds}
        return summarise_seeds(summaries, folder)


def _store(job: Job, files: Files, folder: RunFolder) -> None:
    """The experiment file comes last, as it marks the folder as a run."""
    experiment = experiment_text(job.model_dump(mode="json", exclude_none=True))
    for name, content in (files | {EXPERIMENT: experiment.encode()}).items():
        folder.write(name, content)


def _as_stored(job: Job, folder: RunFolder) -> Job:
    """The job as `resume` will read it, so that it uses the folder's copies from the start."""
    return job.parse(anchored(job.model_dump(mode="json", exclude_none=True), folder.path))
