"""A task with its brain, ready for an algorithm."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from evorobo.encodings.networks import NETWORKS
from evorobo.errors import InputError
from evorobo.jobs.base import Runner
from evorobo.jobs.experiment_file import Values
from evorobo.jobs.search.parts import options, settings_of, spelt_out
from evorobo.jobs.search.walking import WALKING, Walker, Walking
from evorobo.jobs.user_code import UserFunction, is_label
from evorobo.robot import Array
from evorobo.search import Arena, Genomes, Scores, Task, Vectors
from evorobo.settings import Settings
from evorobo.tasks.classic import BENCHMARKS
from evorobo.tasks.classic.base import Benchmark, BenchmarkTask, Control, Function, Outcomes

TASKS: dict[str, type[Settings]] = {**WALKING, **BENCHMARKS}


@dataclass(frozen=True)
class Problem:
    task: Task
    arena: Arena
    labels: list[str]
    parts: Values  # The task and the brain, with their defaults spelt out.
    is_noisy: bool = False
    target: float | None = None
    walls: Array | None = None
    walker: Walker | None = None  # If the task is a robot's.

    def evaluate(self, genomes: Genomes, seed: int = 0) -> Scores:
        """Each genome has its lowest fitness in all the challenges, which is NaN if it is void."""
        genomes = np.atleast_2d(np.asarray(genomes, float))
        seeds = np.random.default_rng(seed).integers(2**63, size=len(genomes))
        first, *others = (self.task.evaluate(genomes, seeds, n) for n in range(self.task.challenges + 1))
        return first._replace(fitness=np.min([scores.fitness for scores in (first, *others)], axis=0))


def pose(task: Values, brain: Values | None, extra: str | None, runner: Runner) -> Problem:
    """`extra` names the measure that the algorithm needs beside fitness and descriptors."""
    if is_label(task.get("kind")):
        return _users(task, brain, extra, runner)
    settings = settings_of("task", task, TASKS)
    if isinstance(settings, Walking):
        walker = Walker(settings, brain, extra, runner)
        parts = {"task": spelt_out(task, walker.settings), "brain": walker.brain_part}
        arena = Arena(walker.space, len(walker.labels))
        return Problem(walker.task(), arena, walker.labels, parts, bool(settings.episode.sensor_noise), walker=walker)
    assert isinstance(settings, Benchmark)
    return _classic(settings, {"task": spelt_out(task, settings)}, brain, extra)


def _classic(benchmark: Benchmark, parts: Values, brain: Values | None, extra: str | None) -> Problem:
    name = parts["task"]["kind"]
    if extra and extra not in benchmark.extras:
        able = [*WALKING, *(kind for kind, each in BENCHMARKS.items() if extra in each.extras)]
        raise InputError(
            f"this algorithm needs a {extra}, which the task {name} has not; those that have: {', '.join(able)}"
        )
    if isinstance(benchmark, Control):
        brain = brain or {"kind": "ctrnn"}
        network = settings_of(f"brain for {name}", brain, NETWORKS)
        net, parts = network.net(benchmark.ports), parts | {"brain": spelt_out(brain, network)}
        space, task = net.space, BenchmarkTask(benchmark, partial(benchmark.outcomes, net), extra)
    elif brain:
        raise InputError(f"the task {name} takes its genes as they are, so it has no use for a brain")
    else:
        assert isinstance(benchmark, Function)
        space, task = benchmark.space, BenchmarkTask(benchmark, benchmark.outcomes, extra)
    arena, is_noisy = (
        Arena(space, len(benchmark.labels), benchmark.floor),
        bool(benchmark.noise or benchmark.descriptor_noise),
    )
    return Problem(task, arena, list(benchmark.labels), parts, is_noisy, benchmark.target, benchmark.walls)


class _UsersTask(Benchmark):
    genes: int


def _users(task: Values, brain: Values | None, extra: str | None, runner: Runner) -> Problem:
    """A function from genomes to a dictionary of fitness, descriptors and any extras."""
    if brain:
        raise InputError("a task of your own takes its genes as they are, so it has no use for a brain")
    settings, function = _UsersTask.parse(options(task), "task"), runner.users("task", task["kind"])
    outcomes = partial(_checked, function, ("fitness", "descriptors", *([extra] if extra else [])))
    space = Vectors(max(settings.genes, 1))
    dimensions = outcomes(space.random(2, np.random.default_rng(0)))["descriptors"].shape[1]
    labels = [f"descriptor {n}" for n in range(dimensions)]
    problem = Problem(BenchmarkTask(settings, outcomes, extra), Arena(space, dimensions), labels, {"task": task})
    return replace(problem, is_noisy=bool(settings.noise or settings.descriptor_noise))


def _checked(function: UserFunction, keys: tuple[str, ...], genomes: Genomes) -> Outcomes:
    given: Any = function(genomes.copy())
    if not isinstance(given, dict) or not set(keys) <= set(given):
        raise InputError(f"the task {function.label} must return a dictionary with {', '.join(keys)}")
    return {key: function.checked(key, given[key], np.ones(len(genomes), bool)) for key in keys}
