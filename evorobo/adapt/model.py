"""What a method knows before any trial, and may simulate as it likes: the intact robot and its repertoire."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from evorobo.adapt.trials import Trials
from evorobo.brains import PeriodicGait
from evorobo.physics import Engine, Episode, LaneEngine, Rollout
from evorobo.robot import Array, Robot, World
from evorobo.search import Algorithm, Arena, Elites, Genomes, MapElitesRecipe, Task, generations
from evorobo.search.cma import Cma
from evorobo.search.loop import offer
from evorobo.tasks import Challenge, Locomotion, Measure, distance
from evorobo.tasks.measures import lurched
from evorobo.tasks.shared import Grain, SharedTask

BATCH, POLISH_BATCH, POLISH_STEP = 256, 64, 0.06
GREEDY = MapElitesRecipe(variation="mixed", fast_parents=0.9, fresh_parents=0.1, margin=0.3)


@dataclass(frozen=True)
class Model:
    robot: Robot
    world: World
    episode: Episode
    elites: Elites
    descriptor: Measure
    strict: bool
    challenges: tuple[Challenge, ...]
    workers: int = 1

    @cached_property
    def gait(self) -> PeriodicGait:
        return PeriodicGait(self.robot)

    def spread(self, function: Callable[..., Any], *arguments: Iterable[Any]) -> Iterator[Any]:
        with ThreadPoolExecutor(self.workers) as threads:
            return threads.map(function, *arguments)

    def task(self, engine: Engine, challenges: Sequence[Challenge | Engine], whole: bool = True) -> Task:
        """A damaged robot may drag itself, but not come near to turning over if the whole one may not."""
        task = Locomotion(
            engine,
            self.gait,
            self.episode,
            fitness=_upright_distance if self.strict else distance,
            descriptor=self.descriptor,
            strict=self.strict and whole,
            challenges=challenges,
        )
        return SharedTask(task, Grain.of(LaneEngine), lambda: self.workers, partial(self.spread, task.evaluate))

    def some_gaits(self, count: int, rng: np.random.Generator) -> Genomes:
        """The fastest, and as many others from the faster half of the repertoire."""
        others = rng.permutation(np.arange(count // 2, max(count, len(self.elites.genomes) // 2)))[: count - count // 2]
        chosen = np.r_[np.arange(count // 2), others]
        return np.asarray(self.elites.genomes[chosen[chosen < len(self.elites.genomes)]])

    def evolved(self, task: Task, starts: Genomes, evaluations: int, rng: np.random.Generator) -> Elites:
        """Scores these gaits on the task, and breeds from them for speed more than for variety."""
        search = GREEDY.build(Arena(self.gait.space, self.elites.descriptors.shape[1]))
        improve(search, task, starts, evaluations, rng)
        return search.elites()


def polished(task: Task, genome: Genomes, evaluations: int, rng: np.random.Generator) -> Genomes:
    """By CMA-ES, each generation in another condition. Its mean lies amid good gaits, so it owes little to luck."""
    search = Cma(genome, POLISH_STEP, active=True)
    for generation in range(evaluations // POLISH_BATCH):
        points = search.sample(POLISH_BATCH, rng)
        genomes = points.clip(0, 1)
        fitness = task.evaluate(genomes, np.zeros(POLISH_BATCH, int), generation % (task.challenges + 1)).fitness
        merit = np.nan_to_num(fitness - 2 * np.square(points - genomes).sum(axis=1), nan=-np.inf)
        search.update(points[np.argsort(-merit, kind="stable")], POLISH_BATCH // 2)
    return search.mean.clip(0, 1).astype(np.float32)


def _upright_distance(rollout: Rollout) -> Array:
    return np.where(lurched(rollout), np.nan, distance(rollout))


def improve(search: Algorithm, task: Task, starts: Genomes, evaluations: int, rng: np.random.Generator) -> None:
    for batch in np.split(starts, range(BATCH, len(starts), BATCH)):
        offer(search, task, batch, np.zeros(len(batch), int))
    for _ in generations(search, task, evaluations=evaluations, batch_size=BATCH, seed=int(rng.integers(2**62))):
        pass


class Findings(NamedTuple):
    """What a method came to believe, beside the gaits that it tried."""

    maps: Sequence[Array] = ()  # The distance expected of each of the repertoire's gaits, after each trial.
    summary: dict[str, Any] | None = None
    beliefs: dict[int, dict[str, Any]] | None = None  # The summary after each trial that revised it, by its number.


class Method(Protocol):
    @property
    def max_trials(self) -> int: ...

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        """Walks gaits until it is content, or no trial is left. The gait that measured best is the result."""
