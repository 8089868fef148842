"""Two ways across the reality gap that never ask what the real robot is like."""

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist

from evorobo.adapt.model import Findings, Model, improve
from evorobo.adapt.trial_and_error import TrialAndError
from evorobo.adapt.trials import Trials, among
from evorobo.physics import LaneEngine
from evorobo.robot import Array
from evorobo.robot.reality import Reality
from evorobo.search import Elites, Genomes, Scores, State, Task, pareto, variation
from evorobo.search.base import Indices
from evorobo.settings import Count, Settings

RANGES = {
    **{"friction": (0.3, 1.3), "torque": (0.5, 1.2), "speed": (0.5, 1.1)},
    **{"payload": (0.0, 0.5), "slope_degrees": (-8.0, 8.0), "masses": (0.1, 0.1)},
}


class Randomisation(TrialAndError):
    """Domain randomisation: evolves for the mean distance over random realities, then picks by trial and error."""

    realities: int = Field(8, ge=1, le=1000)
    spread: float = Field(1.0, ge=0, le=1)  # At 0, every reality is the model.
    episodes: Count = Field(60_000, ge=1, le=10**9)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        engines = [LaneEngine(each.robot(model.robot), each.world(model.world)) for each in self._realities(rng)]
        task, evaluations = _Mean(model.task(engines[0], engines[1:])), self.episodes // self.realities
        starts = model.some_gaits(max(evaluations // 8, 1), rng)
        self.among(model.evolved(task, starts, evaluations - len(starts), rng), trials)
        return Findings()

    def _realities(self, rng: np.random.Generator) -> list[Reality]:
        """A Latin hypercube, so that few of them still cover each range."""
        rows = [{"seed": n} for n in range(self.realities)]
        for name, ends in RANGES.items():
            usual, shares = getattr(Reality(), name), (rng.permutation(self.realities) + 0.5) / self.realities
            for row, value in zip(rows, np.interp(shares, (0, 1), ends), strict=True):
                row[name] = usual + self.spread * (value - usual)
        return [Reality.parse(row) for row in rows]


class _Mean:
    """Over all of a task's conditions, where a void episode counts as zero."""

    challenges = 0

    def __init__(self, task: Task) -> None:
        self.task = task

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        each = [self.task.evaluate(genomes, seeds, n) for n in range(self.task.challenges + 1)]
        return Scores(*(np.nan_to_num(part).mean(axis=0) for part in zip(*each, strict=True)))


class Transferability(Settings):
    """The approach of Koos, Mouret and Doncieux (2013). Trials teach a second objective: how well gaits transfer."""

    population: int = Field(200, ge=4, le=5000)
    evaluations: Count = Field(8000, ge=0, le=10**8)  # Between two trials.
    max_trials: int = Field(10, ge=1, le=1000)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        task = model.task(LaneEngine(model.robot, model.world), model.challenges)
        starts = model.some_gaits(5 * self.population, rng)
        if not trials.done:
            trials.walk_best(model.elites.genomes, model.elites.fitness, model.elites.fitness)
        while trials.left:
            tried = task.evaluate(trials.genomes, np.zeros(len(trials.done), int))
            search = _ParetoSearch(self.population, model, tried, trials.distances)
            improve(search, task, starts, self.evaluations, rng)
            genomes, distances, descriptors = search.members
            shares, novelty = search.transfer(descriptors)
            # The last trials go to the most promising gait. Until then, one unlike those tried teaches more.
            promise = distances * (shares + (trials.left > 2) * novelty)
            new = ~among(genomes, trials.genomes)
            trials.walk_best(genomes[new], promise[new], (distances * shares)[new])
            starts = genomes
        return Findings()


class _ParetoSearch:
    """NSGA-II on simulated distance, expected transfer, and difference from the gaits tried."""

    def __init__(self, size: int, model: Model, tried: Scores, measured: Array) -> None:
        self.size, self.gait, self.places = size, model.gait, np.nan_to_num(tried.descriptors)
        self.shares = (measured / np.nan_to_num(tried.fitness).clip(1e-3)).clip(0, 1)
        self.members = Elites(*(part[:0] for part in model.elites))

    def transfer(self, descriptors: Array) -> tuple[Array, Array]:
        """The share that each should keep, by inverse distance weighting, and how far it lies from any trial."""
        apart = cdist(descriptors, self.places) + 1e-6
        return np.asarray(apart**-2 @ self.shares / (apart**-2).sum(axis=1)), apart.min(axis=1)

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        if not len(self.members.genomes):
            return rng.random((count, self.gait.genes), np.float32)
        parents, mates = self.members.genomes[rng.integers(len(self.members.genomes), size=(2, 2, count)).min(axis=0)]
        return variation.mixed(parents, mates, rng, self.gait.genes_per_limb).clip(0, 1).astype(np.float32)

    def _survivors(self, scores: Scores) -> Indices:
        """Among the members followed by the candidates, best first."""
        distances, descriptors = (np.concatenate(pair) for pair in zip(self.members[1:], scores, strict=True))
        valid = np.flatnonzero(np.isfinite(distances))
        return valid[
            pareto.ranked(np.column_stack([distances[valid], *self.transfer(descriptors[valid])]))[: self.size]
        ]

    def contenders(self, scores: Scores) -> Indices:
        survivors = self._survivors(scores) - len(self.members.genomes)
        return survivors[survivors >= 0]

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        pairs, survivors = zip(self.members, (genomes, *scores), strict=True), self._survivors(scores)
        self.members = Elites(*(np.concatenate(pair)[survivors] for pair in pairs))

    def state(self) -> State:
        return self.members._asdict()

    def restore(self, state: State) -> None:
        self.members = Elites(**state)
