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
from evorobo.search import Genomes, Pool, Scores, Task
from evorobo.search.algorithms.nsga2 import ParetoSearch
from evorobo.search.base import Indices
from evorobo.search.space import Varying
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
        evolved = model.evolved(task, starts, evaluations - len(starts), rng)
        self.among(evolved if len(evolved.genomes) else model.elites, trials)
        return Findings()

    def _realities(self, rng: np.random.Generator) -> list[Reality]:
        """A Latin hypercube, so that few of them still cover each range."""
        rows = [{"seed": int(seed)} for seed in rng.integers(2**62, size=self.realities)]
        for name, ends in RANGES.items():
            usual, shares = getattr(Reality(), name), (rng.permutation(self.realities) + 0.5) / self.realities
            for row, value in zip(rows, np.interp(shares, (0, 1), ends), strict=True):
                row[name] = usual + self.spread * (value - usual)
        return [Reality.parse(row) for row in rows]


class _Mean:
    """Over all of a task's conditions, where a void episode counts as zero."""

    challenges = describing = 0

    def __init__(self, task: Task) -> None:
        self.task = task

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        each = [self.task.evaluate(genomes, seeds, n) for n in range(self.task.challenges + 1)]
        return Scores(*(np.nan_to_num(part).mean(axis=0) for part in list(zip(*each, strict=True))[:2]))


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
            search = _TransferSearch(self.population, model, tried, trials.distances)
            improve(search, task, starts, self.evaluations, rng)
            if not search.pool.size:
                break
            genomes, (distances, shares, novelty) = search.pool.genomes, search.objectives(search.pool).T
            # The last trials go to the most promising gait. Until then, one unlike those tried teaches more.
            promise = distances * (shares + (trials.left > 2) * novelty)
            new = ~among(genomes, trials.genomes)
            trials.walk_best(genomes[new], promise[new], (distances * shares)[new])
            starts = genomes
        return Findings()


class _TransferSearch(ParetoSearch):
    """NSGA-II on simulated distance, expected transfer, and difference from the gaits tried."""

    def __init__(self, size: int, model: Model, tried: Scores, measured: Array) -> None:
        super().__init__(size, model.gait.space, Varying(variation="mixed").operator(model.gait.space))
        self.places = np.nan_to_num(tried.descriptors)
        self.shares = (measured / np.nan_to_num(tried.fitness).clip(1e-3)).clip(0, 1)

    def objectives(self, pool: Pool) -> Array:
        """The share that each gait should keep comes from the trials, by inverse distance weighting."""
        apart = cdist(pool.descriptors, self.places) + 1e-6
        return np.column_stack([pool.fitness, apart**-2 @ self.shares / (apart**-2).sum(axis=1), apart.min(axis=1)])
