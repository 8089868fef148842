"""A task with its brain, ready for an algorithm."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from pydantic import Field

from evorobo.encodings.networks import NETWORKS
from evorobo.errors import InputError
from evorobo.jobs.experiment_file import Values, is_label
from evorobo.jobs.runner import Runner
from evorobo.jobs.search.parts import options, settings_of, spelt_out
from evorobo.jobs.search.walking import WALKING, Walker, Walking
from evorobo.jobs.user_code import UserFunction
from evorobo.physics import ENGINES
from evorobo.physics.checks import as_numbers, is_whole
from evorobo.search import Arena, Genomes, Scores, Task, Vectors
from evorobo.search.loop import challenged
from evorobo.settings import Count, Settings
from evorobo.tasks.classic import BENCHMARKS
from evorobo.tasks.classic.base import Benchmark, BenchmarkTask, Control, Function, Noisy, Outcomes
from evorobo.tasks.shared import Grain

TASKS: dict[str, type[Settings]] = {**WALKING, **BENCHMARKS}
FORMULA_GRAIN, NETWORKS_GRAIN, USERS_GRAIN = Grain(10**4, 10**5, True), Grain(16, 1000, True), Grain(1, 1000, False)


@dataclass(frozen=True)
class Problem:
    plain: Task  # Without a benchmark's noise.
    grain: Grain
    arena: Arena
    labels: list[str]
    parts: Values  # The task and the brain, with their defaults spelt out.
    benchmark: Benchmark = Benchmark()
    walker: Walker | None = None  # If the task is a robot's.

    @property
    def is_noisy(self) -> bool:
        return bool(
            self.benchmark.noise
            or self.benchmark.descriptor_noise
            or (self.walker and self.walker.settings.episode.sensor_noise)
        )

    @property
    def task(self) -> Task:
        return self._with_noise(self.plain)

    def _with_noise(self, task: Task) -> Task:
        return Noisy(task, self.benchmark) if self.is_noisy and not self.walker else task

    @contextmanager
    def shared(self, runner: Runner) -> Iterator[Task]:
        with runner.shared(self.plain, self.grain) as task:
            yield self._with_noise(task)

    def evaluate(self, genomes: Genomes, seed: int = 0) -> Scores:
        """Each genome has its lowest fitness in all the challenges, which is NaN if it is void."""
        rows, shape = np.atleast_2d(as_numbers("genomes", genomes)), (None, self.arena.space.genes)
        genomes = as_numbers("genomes", rows, "genomes, genes", shape).astype(float)
        if not (len(genomes) and is_whole(seed)):
            raise InputError(f"give one genome or more, and a whole seed from 0 up; got {len(genomes)} and {seed!r}")
        seeds = np.random.default_rng(seed).integers(2**63, size=len(genomes))
        with self.shared(Runner(1, False)) as task:
            return challenged(task, genomes, seeds)


def pose(task: Values, brain: Values | None, extra: str | None, runner: Runner) -> Problem:
    """`extra` names the measure that the algorithm needs beside fitness and descriptors."""
    if is_label(task.get("kind")):
        return _users(task, brain, extra, runner)
    settings = settings_of("task", task, TASKS)
    if isinstance(settings, Walking):
        walker = Walker(settings, brain, extra, runner)
        parts = {"task": spelt_out(task, walker.settings), "brain": walker.brain_part}
        arena = Arena(walker.space, len(walker.labels), settings.floor)
        return Problem(walker.task(), Grain.of(ENGINES[settings.engine]), arena, walker.labels, parts, walker=walker)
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
        if benchmark.needs_memory and not network.remembers:
            raise InputError(f"the task {name} needs a brain with a memory: ctrnn, hebbian or a recurrent neat")
        net, parts = network.net(benchmark.ports), parts | {"brain": spelt_out(brain, network)}
        space, task = net.space, BenchmarkTask(partial(benchmark.outcomes, net), extra)
    elif brain:
        raise InputError(f"the task {name} takes its genes as they are, so it has no use for a brain")
    else:
        assert isinstance(benchmark, Function)
        space, task = benchmark.space, BenchmarkTask(benchmark.outcomes, extra)
    arena = Arena(space, len(benchmark.labels), benchmark.floor)
    return Problem(task, NETWORKS_GRAIN if brain else FORMULA_GRAIN, arena, list(benchmark.labels), parts, benchmark)


class _UsersTask(Benchmark):
    genes: Count = Field(ge=1, le=10**6)


def _users(task: Values, brain: Values | None, extra: str | None, runner: Runner) -> Problem:
    """A function from genomes to a dictionary of fitness, descriptors and any extras."""
    if brain:
        raise InputError("a task of your own takes its genes as they are, so it has no use for a brain")
    settings, function = _UsersTask.parse(options(task), "task"), runner.users("task", task["kind"])
    outcomes = partial(_checked, function, ("fitness", "descriptors", *([extra] if extra else [])))
    space = Vectors(settings.genes)
    dimensions = outcomes(space.random(2, np.random.default_rng(0)))["descriptors"].shape[1]
    labels = [f"descriptor {n}" for n in range(dimensions)]
    return Problem(
        BenchmarkTask(outcomes, extra),
        USERS_GRAIN,
        Arena(space, dimensions, settings.floor),
        labels,
        {"task": task},
        settings,
    )


def _checked(function: UserFunction, keys: tuple[str, ...], genomes: Genomes) -> Outcomes:
    given: Any = function(genomes.copy())
    if isinstance(given, dict):
        given = {"descriptors": genomes[:, :2]} | given
    if not isinstance(given, dict) or not set(keys) <= set(given):
        raise InputError(f"the task {function.label} must return a dictionary with {', '.join(keys)}")
    fitness = function.checked("fitness", given["fitness"], np.ones(len(genomes), bool))
    return {"fitness": fitness} | {key: function.checked(key, given[key], np.isfinite(fitness)) for key in keys[1:]}
