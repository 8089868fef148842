"""Starts a job in a new folder, or takes it up again in one that holds the same experiment."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evorobo.errors import InputError
from evorobo.runs.experiment_file import anchored, experiment_text
from evorobo.runs.job import Job
from evorobo.runs.runner import Runner
from evorobo.runs.stale import refresh
from evorobo.runs.stored import stored_job
from evorobo.store import EXPERIMENT, SUMMARY, Files, RunFolder


def begin(job: Job, out: Path | None, runner: Runner) -> tuple[Job, RunFolder]:
    """Makes the run folder, unless the input is bad. One that holds the same experiment is taken up again."""
    job, files = job.prepare(runner)
    experiment_text(job.values)  # Refuses what cannot be stored.
    if runner.shard and not (job.replicates() and out):
        raise InputError("a shard is part of a study with several seeds or variants, and all must name one out")
    with runner.executor():  # A scheduler that cannot be reached is bad input too.
        folder = RunFolder.create(out, job.kind)
    with folder.locked(waiting=bool(runner.shard)):
        if not folder.has(EXPERIMENT):
            job.store(files, folder)
    stored = stored_job(folder)
    has_grown = _grows(job, files, stored, folder, runner)
    refresh(stored, folder, runner, is_extended=has_grown)
    if has_grown:
        with folder.locked(waiting=bool(runner.shard)):
            folder.remove(SUMMARY)
            job.store(files, folder)
    if runner.shows_progress:
        print(f"Writing to {folder.path}", file=sys.stderr)
    return stored_job(folder), folder


def _grows(job: Job, files: Files, stored: Job, folder: RunFolder, runner: Runner) -> bool:
    """Whether the job adds seeds or variants to the stored one."""
    wanted = _as_stored(job, folder)
    for same, inputs in _spellings(stored, files, folder, runner) if stored.kind == job.kind else ():
        if wanted.goes_on_from(same) and all(inputs.get(name, new) == new for name, new in files.items()):
            return wanted != same
    raise InputError(
        f"{folder.path} already exists with another experiment, and nothing is overwritten; "
        f"name a new folder, or go on with: evorobo resume {folder.path}"
    )


def _spellings(stored: Job, files: Files, folder: RunFolder, runner: Runner) -> Iterator[tuple[Job, Files]]:
    """An experiment and its input files as they were stored, and then as this release would store them."""
    yield stored, {name: (folder.path / name).read_bytes() for name in files if folder.has(name)}
    with suppress(InputError):  # Such as that it has other code of the user's.
        today, inputs = stored.prepare(runner)
        yield _as_stored(today, folder), inputs


def _as_stored(job: Job, folder: RunFolder) -> Job:
    return job.parse(anchored(job.values, folder.path))
