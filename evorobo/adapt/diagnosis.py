"""Works out what is broken from the trials, and evolves gaits for the robots that would explain them."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from evorobo.adapt.belief import Belief
from evorobo.adapt.model import Findings, Model
from evorobo.adapt.suspects import Fault, engine_of, single_faults
from evorobo.adapt.trial_and_error import TrialAndError
from evorobo.adapt.trials import Trials
from evorobo.robot import Array
from evorobo.search import Elites, Scores, Task
from evorobo.settings import Count

PROBE_CHOICES = 16
LIKELY = 0.15  # A rival verdict with this chance must be able to walk the new gaits too.


class Diagnosis(TrialAndError):
    probes: int = Field(2, ge=1, le=20)  # At most so many trials serve only to tell the suspects apart.
    rescored: Count = Field(3000, ge=1, le=10**6)
    evaluations: Count = Field(30_000, ge=0, le=10**8)
    revisions: int = Field(2, ge=0, le=20)  # After so many more trials it thinks again, with a third of that budget.

    def faults(self, model: Model) -> Sequence[Fault]:
        return single_faults(model.robot)

    def adapt(self, model: Model, trials: Trials, rng: np.random.Generator) -> Findings:
        belief = Belief(model, self.faults(model), rng)
        self._probe(belief, model, trials, rng)
        starts, budget = model.some_gaits(self.rescored, rng), self.evaluations
        for revision in range(self.revisions + 1):
            if not trials.left:
                break
            task = _task(belief, model)
            elites = model.evolved(task, starts, budget, rng)
            if revision == self.revisions:
                while self._try(elites, task, trials):
                    pass
            elif self._try(elites, task, trials):
                belief.update(trials)
            if self._is_content(elites, task, trials):
                break
            starts, budget = elites.genomes, self.evaluations // 3
        return Findings(summary=belief.summary() if trials.done else None)

    def _probe(self, belief: Belief, model: Model, trials: Trials, rng: np.random.Generator) -> None:
        if trials.done:
            belief.update(trials)
        while trials.left and len(trials.done) < self.probes and (not trials.done or belief.is_unsure):
            # Fast gaits show weak servos, but are the likeliest to topple a lame robot.
            ranks = len(model.elites.genomes) / 2 * rng.random(PROBE_CHOICES) ** 3
            choices = model.elites.genomes[ranks.astype(int)]
            if trials.walk_best(choices, belief.telling(choices)):
                belief.update(trials)

    def _expected(self, elites: Elites, task: Task, trials: Trials) -> tuple[Array, Array]:
        """Half of what the trials fell short by is put down to all gaits alike, and the rest to those like them."""
        tried = task.evaluate(trials.genomes, np.zeros(len(trials.done), int))
        prior, places = np.nan_to_num(tried.fitness), np.nan_to_num(tried.descriptors)
        doubt = elites.fitness.max() ** 2 + 1e-9
        share = min(1.0, max(0.0, (prior @ trials.distances + doubt) / (prior @ prior + doubt)))
        return self.expected(elites._replace(fitness=share * elites.fitness), Scores(share * prior, places), trials)

    def _try(self, elites: Elites, task: Task, trials: Trials) -> bool:
        return bool(len(elites.genomes)) and self.try_next(elites, *self._expected(elites, task, trials), trials)

    def _is_content(self, elites: Elites, task: Task, trials: Trials) -> bool:
        return bool(len(elites.genomes)) and self.is_content(elites, self._expected(elites, task, trials)[0], trials)


class SystemIdentification(Diagnosis):
    """The same, for a robot that is known to be whole."""

    def faults(self, model: Model) -> Sequence[Fault]:
        return ()


def _task(belief: Belief, model: Model) -> Task:
    """On the likeliest robot, with the repertoire's challenges and those of any likely rival."""
    (first, *rivals), chances = belief.chances()
    likely = [
        engine_of([rival], model) for rival, chance in zip(rivals[:2], chances[1:], strict=False) if chance > LIKELY
    ]
    return model.task(engine_of([first], model), [*model.challenges, *likely], whole=not first.faults)
