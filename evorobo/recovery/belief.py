"""A distribution over suspects, bred to explain the trials, as in Bongard, Zykov and Lipson's self-modelling (2006)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evorobo.physics import LaneEngine, Rollout
from evorobo.recovery.evidence import Traces, misfit
from evorobo.recovery.model import Model
from evorobo.recovery.suspects import TRAITS, Fault, Suspect, engine_of, mutated, nearby, usual_damage
from evorobo.recovery.trials import Trial, Trials
from evorobo.robot import Array
from evorobo.robot.reality import Reality
from evorobo.search import Genomes

SHARPNESS = 3.0  # The log-likelihood for each unit of misfit.
FAULT_COST, TRAIT_COST = 1.5, 0.15  # The log-prior lost with the square of the faults, and with each step of a trait.
GOOD_FIT = 7.0  # The log-odds that the truth loses in a trial. Where the best loses more, differences count for less.
KEPT, KEPT_OF_VERDICT, BROOD, ROUNDS, FAR_REALITIES = 32, 6, 48, 4, 192
TRIMS = [Reality(payload=0.08, payload_at=(x, 0.0)) for x in (-0.1, 0.1)]
SURE, SHOWN = 0.9, 5


class Belief:
    """With no faults to choose from, it identifies the reality alone."""

    def __init__(self, model: Model, faults: Sequence[Fault], rng: np.random.Generator) -> None:
        self.model, self.faults, self.rng = model, faults, rng
        self.suspects = [Suspect(damage) for damage in usual_damage(faults)]  # Likeliest first, once there is a trial.
        if not faults:
            self.suspects += self._far_realities(KEPT - 1)
        self.log_odds = np.zeros(len(self.suspects))
        self.history: dict[int, dict[str, Any]] = {}  # Its summary after so many trials.

    def update(self, trials: Trials) -> None:
        """Tries all the usual damage again in the likeliest reality, so that an early favourite can be overturned."""
        scores: dict[Suspect, float] = {}

        def consider(suspects: Sequence[Suspect]) -> None:
            new = [suspect for suspect in dict.fromkeys(suspects) if suspect not in scores]
            scores.update(zip(new, self._log_odds(new, trials).tolist(), strict=True))
            self._keep(scores)

        consider([*self.suspects, *self._newcomers()])
        for step in range(ROUNDS):
            parents = self.rng.choice(
                len(self.suspects), BROOD, p=_normalised(1 / np.arange(1, len(self.suspects) + 1))
            )
            consider([mutated(self.suspects[n], self.faults, self.rng) for n in parents])
            if step == ROUNDS // 2 - 1:
                consider([Suspect(damage, self.suspects[0].reality) for damage in usual_damage(self.faults)])
        self.log_odds /= max(1, -self.log_odds[0] / (GOOD_FIT * len(trials.done) ** 0.5))
        self.history[len(trials.done)] = self.summary()

    def _newcomers(self) -> list[Suspect]:
        if not self.faults:
            return self._far_realities(FAR_REALITIES)
        # With legs gone, a little weight fore or aft decides which way the robot tips.
        return [Suspect(damage, trim) for damage in usual_damage(self.faults) for trim in TRIMS]

    def _far_realities(self, count: int) -> list[Suspect]:
        return [Suspect((), nearby(Reality(), self.rng, 2.0)) for _ in range(count)]

    def _keep(self, scores: dict[Suspect, float]) -> None:
        self.suspects = []
        for suspect in sorted(scores, key=lambda each: -scores[each]):
            alike = sum(other.verdict == suspect.verdict for other in self.suspects)
            if len(self.suspects) < KEPT and alike < (KEPT_OF_VERDICT if self.faults else KEPT):
                self.suspects.append(suspect)
        self.log_odds = np.array([scores[suspect] for suspect in self.suspects])

    def _log_odds(self, suspects: Sequence[Suspect], trials: Trials) -> Array:
        if not suspects:
            return np.zeros(0)
        model, engine = self.model, engine_of(suspects, self.model)

        def misfits_of(genome: Genomes, trial: Trial) -> Array:
            slopes = iter(_slopes(engine))  # Each piece of the episodes takes its own.

            def of_piece(rollout: Rollout) -> list[Array]:
                traces = Traces.of(rollout, np.fromiter(slopes, float, len(rollout)), model.robot.size)
                return [misfit(traces, trial.measurement, model.robot.size)]

            return engine.measure(of_piece, model.brain, np.tile(genome, (len(suspects), 1)), model.episode)[0]

        misfits = sum(model.spread(misfits_of, trials.genomes, trials.done))
        return np.asarray(
            np.array([_log_prior(suspect) for suspect in suspects]) - SHARPNESS * np.minimum(misfits, 1e6)
        )

    def chances(self) -> tuple[list[Suspect], Array]:
        """The best suspect of each verdict, and the chance of that verdict."""
        verdicts = [suspect.verdict for suspect in self.suspects]
        first = [n for n, verdict in enumerate(verdicts) if verdicts.index(verdict) == n]
        return [self.suspects[n] for n in first], _normalised(np.exp(self.log_odds[first] - self.log_odds.max()))

    @property
    def is_unsure(self) -> bool:
        """Of which legs are to blame. A reality is never certain."""
        suspects, chances = self.chances()
        return not self.faults or bool(chances @ [each.legs == suspects[0].legs for each in suspects] < SURE)

    def telling(self, genomes: Genomes) -> Array:
        """Higher for a gait under which the suspects move less alike. A fall is unsafe, and too chaotic to tell."""
        suspects, chances = self.chances() if self.faults else (self.suspects, np.ones(len(self.suspects)))
        weights = _normalised(np.sqrt(chances))
        rivals = _normalised(np.outer(weights, weights) * (1 - np.eye(len(suspects))) + 1e-300)

        model, engine = self.model, engine_of(suspects, self.model)

        def worth(genome: Genomes) -> float:
            rollout = engine.run(model.brain, np.tile(genome, (len(suspects), 1)), model.episode)
            traces = Traces.of(rollout, _slopes(engine), model.robot.size)
            gaps = np.array([misfit(traces, traces.as_measured(n), 1.0, lags=(0,)) for n in range(len(suspects))])
            return float(-(rivals * np.exp(-gaps)).sum() - weights @ traces.lurches)

        return np.array(list(model.spread(worth, genomes)))

    def summary(self) -> dict[str, Any]:
        suspects, chances = self.chances()
        rows = [
            {"damage": " ".join(map(str, suspect.faults)) or "none", "chance": round(chance, 3)}
            for suspect, chance in zip(suspects[:SHOWN], chances.tolist(), strict=False)
        ]
        return {"diagnosis": rows, "believed_reality": suspects[0].reality.model_dump(include=set(TRAITS))}


def _slopes(engine: LaneEngine) -> Array:
    return np.asarray(np.radians([world.slope_degrees for world in engine.worlds]))


def _log_prior(suspect: Suspect) -> float:
    usual = Suspect().reality
    steps = (abs(getattr(suspect.reality, name) - getattr(usual, name)) / step for name, (step, *_) in TRAITS.items())
    return float(-FAULT_COST * len(suspect.faults) ** 2 - TRAIT_COST * sum(steps))


def _normalised(weights: Array) -> Array:
    return np.asarray(weights / weights.sum())
