"""The Python API. Keyword settings are the keys of an experiment file; a table is a dictionary."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from numpy.typing import ArrayLike

from evorobo.errors import InputError
from evorobo.jobs.agreement import AgreementJob
from evorobo.jobs.base import Job, Runner
from evorobo.jobs.checkpoint import CHECKPOINT
from evorobo.jobs.demo import DemoJob
from evorobo.jobs.experiment_file import Values, experiment_text, merged, read_experiment
from evorobo.jobs.recovery import RecoveryJob
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.results import Picture, RecoveryResult, RepertoireResult, Result
from evorobo.jobs.simulation import Simulation
from evorobo.jobs.survey import SurveyJob
from evorobo.jobs.workers import worker_count
from evorobo.physics import Rollout
from evorobo.settings import read_toml
from evorobo.shipped import locate
from evorobo.store import EXPERIMENT, SUMMARY, RunFolder

Place = str | os.PathLike[str]  # A result is one too.
JOBS: dict[str, type[Job]] = {
    job.model_fields["kind"].default: job for job in (RepertoireJob, RecoveryJob, DemoJob, SurveyJob, AgreementJob)
}


def run(
    experiment: Place | Values,
    /,
    *,
    out: Place | None = None,
    workers: int | None = None,
    progress: bool = True,
    **settings: Any,
) -> Result:
    """Runs a shipped experiment, an experiment file, or the same as a dictionary. `settings` override its keys."""
    return start(experiment, settings, out, workers, progress)


def start(
    experiment: Place | Values, settings: Values, out: Place | None, workers: int | None, progress: bool = True
) -> Result:
    source = "" if isinstance(experiment, dict) else locate("experiment", os.fspath(experiment), ".toml")
    values = experiment if isinstance(experiment, dict) else read_experiment(Path(source))
    runner = Runner(worker_count(workers), progress)
    job, folder = runner.start(_job(merged(values, _plain(settings)), source), None if out is None else Path(out))
    return _finish(runner, job, folder)


def _finish(runner: Runner, job: Job, folder: RunFolder) -> Result:
    try:
        runner.finish(job, folder)
    except KeyboardInterrupt:
        print(f"Stopped. Go on with: evorobo resume {folder.path}", file=sys.stderr)
        raise
    return load(folder.path)


def repertoire(robot: Place = "hexapod", **settings: Any) -> RepertoireResult:
    """Builds a repertoire of gaits. Takes `out`, `workers` and `progress` as `run` does."""
    return cast(RepertoireResult, run({"kind": "repertoire"}, robot=robot, **settings))


def recover(repertoire: Place, /, damage: str | Sequence[str], **settings: Any) -> RecoveryResult:
    """Damages a repertoire's robot, and finds a gait that still works by trials in PyBullet."""
    return cast(RecoveryResult, run({"kind": "recovery"}, run=repertoire, damage=damage, **settings))


def demo(**settings: Any) -> Result:
    """A small repertoire, a broken leg and a recovery."""
    return run({"kind": "demo"}, **settings)


def resume(
    folder: Place, *, evaluations: float | str | None = None, workers: int | None = None, progress: bool = True
) -> Result:
    """Finishes a run that was stopped. `evaluations` gives a repertoire a new, larger total."""
    runner, opened = Runner(worker_count(workers), progress), RunFolder.open(Path(folder))
    if evaluations is not None:
        _extend(opened, evaluations)
    return _finish(runner, _stored_job(opened), opened)


def load(folder: Place) -> Result:
    """The result of a finished run."""
    opened = RunFolder.open(Path(folder))
    job = _stored_job(opened)
    if not opened.has(SUMMARY):
        raise InputError(f"{opened.path} is not finished; run: evorobo resume {opened.path}")
    return (job.result if job.seeds == 1 else Result)(opened.path)


def simulate(
    robot: Place = "hexapod", gait: str | Path | ArrayLike = "tripod", *, workers: int | None = None, **settings: Any
) -> Rollout:
    """An episode for each genome of `gait`: an array, a file, or "tripod"."""
    return Simulation.parse(_plain({"robot": robot} | settings)).run(gait, worker_count(workers))


def replay(
    folder: Place,
    *,
    gait: int | None = None,
    damage: str | Sequence[str] = (),
    out: Place | None = None,
    width: int = 400,
    workers: int | None = None,
) -> Picture:
    """Films a gait of a run in PyBullet, as a GIF."""
    from evorobo.jobs.replay import film

    damage = [damage] if isinstance(damage, str) else damage
    return film(Path(folder), gait, damage, Path(out) if out else None, width, worker_count(workers))


def _plain(settings: Values) -> Values:
    return {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in settings.items()}


def _job(values: Values, source: object) -> Job:
    kind = values.get("kind")
    if not isinstance(kind, str) or kind not in JOBS:
        found = "this key is required" if kind is None else f"unknown kind {kind!r}"
        raise InputError(f"{f'{source}: ' if source else ''}kind: {found}; choose from: {', '.join(JOBS)}")
    return JOBS[kind].parse(values, source)


def _stored_job(folder: RunFolder) -> Job:
    return _job(read_experiment(folder.path / EXPERIMENT), folder.path / EXPERIMENT)


def _extend(folder: RunFolder, evaluations: float | str) -> None:
    job = _stored_job(folder)
    if not isinstance(job, RepertoireJob) or job.seeds > 1:
        raise InputError(f"{folder.path} is not a single repertoire run, so it cannot be given more evaluations")
    total = job.parse({"evaluations": evaluations}).evaluations
    if total < job.evaluations:
        raise InputError(f"evaluations is the new total, so it must be at least {job.evaluations:,}, got {total:,}")
    if total > job.evaluations:
        if folder.has(SUMMARY) and not folder.has(CHECKPOINT):
            raise InputError(f"{folder.path} has no {CHECKPOINT}, so its search cannot go on")
        folder.remove(SUMMARY)
        values = {key: value for key, value in read_toml(folder.path / EXPERIMENT).items() if key != "versions"}
        folder.write(EXPERIMENT, experiment_text(values | {"evaluations": total}).encode())
