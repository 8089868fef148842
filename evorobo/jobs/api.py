"""The Python API. Keyword settings are the keys of an experiment file; a table is a dictionary."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

from numpy.typing import ArrayLike

from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.experiment_file import Values, is_stored, merged, read_experiment, read_stored
from evorobo.jobs.extension import extend
from evorobo.jobs.kinds import finished, parse_job, stored_job
from evorobo.jobs.results import Picture, RecoveryResult, RepertoireResult, Report, Result, SearchResult, ShardResult
from evorobo.jobs.runner import Runner
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.search.problem import Problem, pose
from evorobo.jobs.simulation import Simulation
from evorobo.jobs.user_code import fingerprints, user_function, with_labels
from evorobo.jobs.workers import worker_count
from evorobo.physics import Rollout
from evorobo.shipped import locate
from evorobo.store import SUMMARY, RunFolder, Summary
from evorobo.tasks import Measure

Place = str | os.PathLike[str]  # A result is one too.


def run(
    experiment: Place | Values,
    /,
    *,
    out: Place | None = None,
    workers: int | None = None,
    progress: bool = True,
    scheduler: str | None = None,
    shard: str | None = None,
    code: Sequence[Any] = (),
    **settings: Any,
) -> Result:
    """Runs a shipped experiment, an experiment file, or the same as a dictionary. `settings` override its keys.

    A run's own file loads no code, so repeating a run that had some needs it again as `code`.
    """
    return start(experiment, settings, out, runner_for(workers, progress, scheduler, shard, code))


def repertoire(robot: Place = "hexapod", **settings: Any) -> RepertoireResult:
    """Builds a repertoire of gaits. Like every job, it takes `out`, `workers`, `progress` and `scheduler`."""
    return cast(RepertoireResult, run({"kind": "repertoire"}, robot=robot, **settings))


def recover(repertoire: Place, /, damage: str | Sequence[str] = (), **settings: Any) -> RecoveryResult:
    """Finds a gait that works, by trials: in PyBullet with `damage` or a `reality`, or through the function `trial`."""
    return cast(RecoveryResult, run({"kind": "recovery"}, run=repertoire, damage=damage, **settings))


def navigate(repertoire: Place, /, damage: str | Sequence[str] = (), **settings: Any) -> Result:
    """Steers a damaged robot to a goal in PyBullet, with a repertoire of positions."""
    return run({"kind": "navigation", "damages": [damage]}, run=repertoire, **settings)


def evolve(**settings: Any) -> EvolutionResult:
    """Evolves bodies with their brains. `fitness` may be a function from a Rollout to a number for each episode."""
    return cast(EvolutionResult, run({"kind": "evolution"}, **settings))


def solve(task: Any = "locomotion", algorithm: Any = "map-elites", **settings: Any) -> SearchResult:
    """Runs any algorithm on any task. Each, and `brain`, is a name, a dictionary with a `kind`, or one of your own."""
    return cast(SearchResult, run({"kind": "search"}, task=task, algorithm=algorithm, **settings))


def problem(task: Any = "locomotion", brain: Any = None) -> Problem:
    """A task to drive from another library. Its `evaluate` takes genomes, and gives their fitness and descriptors."""
    runner = Runner(1, False)
    job = SearchJob.parse(with_labels({"task": task, "brain": brain}, runner.user_code))
    return pose(job.task, job.brain, None, runner)


def rescore(folder: Place, *, code: Sequence[Any] = (), workers: int | None = None, **settings: Any) -> Summary:
    """Scores a run's archive afresh. Settings are `bins` or `cells`, `repeats`, and changes to `task`."""
    from evorobo.jobs.search.rescore import rescore_run

    runner = runner_for(workers, False, code=code)
    return rescore_run(*finished(folder), with_labels(settings, runner.user_code), runner)


def import_repertoire(source: Place, format: str, **settings: Any) -> RepertoireResult:
    """Takes in a repertoire in the format "ite" or "pymap-elites". `distances` are "stored", or "simulated" anew."""
    return cast(RepertoireResult, run({"kind": "import"}, source=source, layout=format, **settings))


def demo(**settings: Any) -> Result:
    """A small repertoire, a broken leg and a recovery."""
    return run({"kind": "demo"}, **settings)


def resume(
    folder: Place,
    *,
    evaluations: float | str | None = None,
    minutes: float | None = None,
    fitness: str | Measure | None = None,
    trial: str | Callable[..., Any] | None = None,
    code: Sequence[Any] = (),
    workers: int | None = None,
    progress: bool = True,
    scheduler: str | None = None,
) -> Result:
    """Finishes a run that was stopped, or extends it to a larger total. A run on your own function needs it again."""
    runner, opened = runner_for(workers, progress, scheduler, code=code), RunFolder.open(Path(folder))
    with_labels({"fitness": fitness, "trial": trial}, runner.user_code)
    if evaluations is not None or minutes is not None:
        extend(opened, stored_job(opened), {"evaluations": evaluations, "minutes": minutes}, runner)
    return _finish(runner, stored_job(opened), opened)


def load(folder: Place) -> Result:
    """The result of a finished run."""
    opened, job = finished(folder)
    return (Result if job.seeds > 1 else job.result)(opened.path)


def simulate(
    robot: Place = "hexapod", gait: str | Path | ArrayLike = "tripod", *, workers: int | None = None, **settings: Any
) -> Rollout:
    """An episode for each genome of `gait`: an array, a file, or "tripod"."""
    return Simulation.parse(_plain({"robot": robot} | settings)).run(gait, worker_count(workers))


def check(robot: Place, *, write_toml: bool = False, out: Place | None = None) -> Result:
    """What was read of a robot and what was assumed, a picture of its legs, and whether it stands."""
    from evorobo.jobs.check import check_robot

    return check_robot(os.fspath(robot), write_toml, None if out is None else Path(out))


def replay(folder: Place, *, out: Place | None = None, workers: int | None = None, **settings: Any) -> Picture:
    """Films a run in PyBullet, as a GIF or an MP4. Settings: `gait` or `creature`, `damage`, `seconds`, `width`."""
    from evorobo.jobs.replay import Replay

    opened, job = finished(folder)
    return Replay.parse(settings).film(opened, job, Path(out) if out else None, worker_count(workers))


def watch(folder: Place, **settings: Any) -> None:
    """Plays what `replay` would film in PyBullet's window, until Esc is pressed."""
    from evorobo.jobs.replay import Replay

    Replay.parse(settings).show(*finished(folder))


def write_report(
    *folders: Place, out: Place | None = None, workers: int | None = None, progress: bool = True, **settings: Any
) -> Report:
    """One HTML file on these runs, which works offline. `motions` is the most that are recorded of each."""
    from evorobo.jobs.page.document import Document

    runs = [finished(folder) for folder in folders]
    return Document.parse(settings).write(runs, Path(out) if out else None, runner_for(workers, progress))


def export(folder: Place, format: str, out: Place, **settings: Any) -> list[Path]:
    """Writes a run as urdf, mjcf, stl, player, ite or csv. Settings: `gait`, `creature`, `max_load`, `servos`."""
    from evorobo.jobs.export import Export

    opened, job = finished(folder)
    return Export.parse(_plain(settings) | {"format": format}).write(opened.path, job, Path(out))


def runner_for(
    workers: int | None,
    progress: bool,
    scheduler: str | None = None,
    shard: str | None = None,
    code: Sequence[Any] = (),
) -> Runner:
    functions = [user_function("code", each) for each in ([code] if isinstance(code, str) or callable(code) else code)]
    return Runner(worker_count(workers), progress, {each.label: each for each in functions}, scheduler, _shard(shard))


def start(experiment: Place | Values, settings: Values, out: Place | None, runner: Runner) -> Result:
    source = "" if isinstance(experiment, dict) else locate("experiment", os.fspath(experiment), ".toml")
    if source and is_stored(Path(source)):
        stored = read_stored(RunFolder.open(Path(source).parent).path)
        values = merged(stored, with_labels(_plain(settings), runner.user_code))
    else:
        own = experiment if isinstance(experiment, dict) else read_experiment(Path(source))
        values = with_labels(merged(own, _plain(settings)), runner.user_code)
    return _finish(runner, *runner.start(parse_job(values, source), None if out is None else Path(out)))


def _finish(runner: Runner, job: Job, folder: RunFolder) -> Result:
    runner.check_code(job, folder)
    try:
        summary = runner.finish(job, folder)
    except (KeyboardInterrupt, SystemExit):
        again = "".join(f" --code {label}" for label in fingerprints(runner.user_code))
        print(f"Stopped. Go on with: evorobo resume {folder.path}{again}", file=sys.stderr)
        raise
    return load(folder.path) if folder.has(SUMMARY) else ShardResult(folder.path, summary)


def _shard(text: str | None) -> tuple[int, int] | None:
    """Job arrays count from 0 or from 1, so shard N of N is shard 0."""
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d+)\s*/\s*([1-9]\d*)\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise InputError(f"cannot read the shard {text!r}; write I/N, such as 3/10")
    return int(match[1]) % int(match[2]), int(match[2])


def _plain(settings: Values) -> Values:
    return {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in settings.items()}
