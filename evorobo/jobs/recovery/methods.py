"""The methods of adaptation by name, with their settings, for the jobs that run them."""

import time
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from evorobo import adapt
from evorobo.adapt import Findings, Measurement, Method, Model, Trials
from evorobo.adapt.trials import Walk, among
from evorobo.jobs.base import Job
from evorobo.jobs.recovery.simulated import SimulatedRobot
from evorobo.physics import Episode
from evorobo.robot.reality import Reality
from evorobo.search import Genomes

MethodName = Literal["diagnose", "ite", "identify", "randomise", "transfer", "bayes", "random", "fastest"]


class Adapted(NamedTuple):
    method: str
    trials: Trials
    findings: Findings
    computing_seconds: float  # Between the trials.

    @property
    def genome(self) -> Genomes:
        return np.asarray(self.trials.genomes[self.trials.distances.argmax()])


def number_of(genome: Genomes, model: Model) -> int | None:
    """In the repertoire. A gait that was newly evolved has none."""
    return next(iter(np.flatnonzero(among(model.elites.genomes, [genome])).tolist()), None)


class AdaptingJob(Job):
    noise: float | None = Field(None, ge=0, le=100)  # Replaces the reality's `distance_noise`.
    trials: int | None = Field(None, ge=1, le=1000)  # Replaces each method's `max_trials`.
    diagnose: adapt.Diagnosis = adapt.Diagnosis()
    ite: adapt.TrialAndError = adapt.TrialAndError()
    identify: adapt.SystemIdentification = adapt.SystemIdentification()
    randomise: adapt.Randomisation = adapt.Randomisation()
    transfer: adapt.Transferability = adapt.Transferability()
    bayes: adapt.BayesianOptimisation = adapt.BayesianOptimisation()
    random: adapt.RandomPicks = adapt.RandomPicks()
    fastest: adapt.Fastest = adapt.Fastest()

    def noisy(self, reality: Reality) -> Reality:
        return reality if self.noise is None else reality.model_copy(update={"distance_noise": self.noise})

    def in_simulation(
        self, robot: SimulatedRobot, episode: Episode, told: Callable[[int], None] = lambda count: None
    ) -> Walk:
        """The n-th trial has the same noise under every method."""
        count = 0

        def walk(genome: Genomes) -> tuple[Genomes, Measurement]:
            nonlocal count
            count += 1
            measurement = robot.measure(genome, episode, np.random.default_rng([self.seed, count]))
            told(count)
            return genome, measurement

        return walk

    def adapted(self, name: MethodName | None, model: Model, walk: Walk) -> Adapted:
        """With no name, the fastest gait is tried first, and what is measured of it decides the method."""
        walking, start = 0.0, time.perf_counter()

        def timed(genome: Genomes) -> tuple[Genomes, Measurement | None] | None:
            nonlocal walking
            walking -= time.perf_counter()
            answer = walk(genome)
            walking += time.perf_counter()
            return answer

        trials = Trials(timed, 1)
        if name is None:
            trials.walk_best(model.elites.genomes, model.elites.fitness, model.elites.fitness)
            name = "diagnose" if trials.done and trials.done[0].measurement.attitude is not None else "ite"
        method: Method = getattr(self, name)
        trials.limit = trials.limit and (self.trials or method.max_trials)
        findings = method.adapt(model, trials, np.random.default_rng(self.seed))
        return Adapted(name, trials, findings, round(time.perf_counter() - start - walking, 2))
