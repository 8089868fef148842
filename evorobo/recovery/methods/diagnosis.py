"""Works out what is broken from the trials, and evolves gaits for the robots that would explain them."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from evorobo.recovery.belief import Belief
from evorobo.recovery.method import Findings
from evorobo.recovery.methods.trial_and_error import TrialAndError
from evorobo.recovery.model import Model
from evorobo.recovery.polishing import polished
from evorobo.recovery.suspects import Fault, engine_of, single_faults
from evorobo.recovery.trials import Trials, among
from evorobo.robot import Array
from evorobo.search import Elites, Genomes, Scores, Task
from evorobo.search.loop import challenged
from evorobo.settings import Count

PROBE_CHOICES = 16


class Diagnosis(TrialAndError):
    evolves = True

    probes: int = Field(3, ge=1, le=20)  # At most so many trials serve only to tell the suspects apart.
    rescored: Count = Field(2000, ge=1, le=10**6)
    evaluations: Count = Field(20_000, ge=0, le=10**8)  # At first. A revision gets a quarter, and each polish a third.
    revisions: int = Field(2, ge=0, le=20)  # After so many more trials it thinks again.
    min_trials: int = Field(4, ge=1)  # Gaits that are alike in simulation are not so in reality, so a choice pays.

    def faults(self, model: Model) -> Sequence[Fault]:
        return single_faults(model.robot)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        belief = Belief(model, self.faults(model), rng)
        self._probe(belief, model, trials, rng)
        starts, is_same = model.some_gaits(self.rescored, rng), False
        for revision in range(self.revisions + 1 if trials.left else 0):
            suspect = belief.suspects[0]
            task = model.simulation(engine_of([suspect], model), model.challenges, whole=not suspect.faults)
            elites = model.evolved(task, starts, self.evaluations // (4 if is_same else 1), rng)
            if not len(elites.genomes):  # No gait is safe on the robot that it believes in.
                self.among(model.elites, trials)
                break
            rough = trials.genomes[trials.distances.argmax()] if is_same and revision % 2 else elites.genomes[0]
            self._try_polished(polished(task, rough, self.evaluations // 3, rng), elites, task, trials)
            is_content = not trials.left or self.is_content(elites, self._expected(elites, task, trials)[0], trials)
            if revision == self.revisions or not trials.left or (is_content and len(trials.done) >= self.min_trials):
                while self.try_next(elites, *self._expected(elites, task, trials), trials):
                    pass
                break
            if not (revision and is_content):
                belief.update(trials)
            is_same = belief.suspects[0].legs == suspect.legs
            starts = elites.genomes if is_same else np.r_[elites.genomes, model.some_gaits(self.rescored // 2, rng)]
        # Distances alone help to choose gaits, but are too little to name a fault by.
        is_founded = any(trial.measurement.attitude is not None for trial in trials.done)
        return Findings(summary=belief.summary(), beliefs=belief.history) if is_founded else Findings()

    def _probe(self, belief: Belief, model: Model, trials: Trials, rng: np.random.Generator) -> None:
        if trials.done:
            belief.update(trials)
        while trials.left and len(trials.done) < self.probes and (not trials.done or belief.is_unsure):
            gaits = np.flatnonzero(trials.allowed(model.elites.genomes))
            if not len(gaits):
                return trials.end()
            # Fast gaits show weak servos, but are the likeliest to topple a lame robot.
            choices = model.elites.genomes[gaits[(len(gaits) / 2 * rng.random(PROBE_CHOICES) ** 3).astype(int)]]
            if trials.walk(choices[belief.telling(choices).argmax()]):
                belief.update(trials)
        return None

    def _try_polished(self, genome: Genomes, elites: Elites, task: Task, trials: Trials) -> None:
        """If it is void, known or skipped, the best elite that is new takes its place."""
        fitness = challenged(task, genome[None], np.zeros(1, int)).fitness
        genomes, expected = np.r_[genome[None], elites.genomes], np.r_[fitness, elites.fitness]
        usable = np.isfinite(expected) & ~among(genomes, trials.genomes)
        trials.walk_best(genomes[usable], -np.arange(usable.sum(), dtype=float), expected[usable])

    def _expected(self, elites: Elites, task: Task, trials: Trials) -> tuple[Array, Array]:
        """Half of what the trials fell short by is put down to all gaits alike, and the rest to those like them."""
        tried = task.evaluate(trials.genomes, np.zeros(len(trials.done), int))
        prior, places = np.nan_to_num(tried.fitness), np.nan_to_num(tried.descriptors)
        doubt = elites.fitness.max() ** 2 + 1e-9
        share = min(1.0, max(0.0, (prior @ trials.distances + doubt) / (prior @ prior + doubt)))
        scaled = elites._replace(fitness=share * elites.fitness)
        return self.expected(scaled, Scores(share * prior, places), trials.distances)


class SystemIdentification(Diagnosis):
    """The same, for a robot that is known to be whole."""

    def faults(self, model: Model) -> Sequence[Fault]:
        return ()
