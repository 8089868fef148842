"""The robots that the real one might be: some damage, in some reality."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evorobo.errors import InputError
from evorobo.physics import LaneEngine
from evorobo.recovery.model import Model
from evorobo.robot import Robot, damaged
from evorobo.robot.reality import Reality

SEVERITIES = {"lose": (None,), "unpower": (None,), "lock": (None,), "shorten": (0.4, 0.7), "weaken": (0.1, 0.3)}
# For each trait of a reality: how far one mutation moves it, its least and its most.
TRAITS = {
    "friction": (0.2, 0.15, 1.5),
    "torque": (0.15, 0.25, 1.5),
    "speed": (0.15, 0.25, 1.3),
    "payload": (0.2, 0.0, 1.5),
    "slope_degrees": (3.0, -20.0, 20.0),
}


class Fault(NamedTuple):
    leg: int
    kind: str
    severity: float | None = None

    def __str__(self) -> str:
        return f"{self.kind}:{self.leg}" + (f":{self.severity:.2f}" if self.severity else "")


class Suspect(NamedTuple):
    faults: tuple[Fault, ...] = ()  # By leg, and at most one for each.
    reality: Reality = Reality()

    @property
    def verdict(self) -> tuple[tuple[int, str], ...]:
        """Suspects that differ only in severity or reality name the same damage."""
        return tuple((fault.leg, fault.kind) for fault in self.faults)

    @property
    def legs(self) -> tuple[int, ...]:
        return tuple(fault.leg for fault in self.faults)

    def robot(self, model: Model) -> Robot:
        return damaged(self.reality.robot(model.robot), map(str, self.faults))


def engine_of(suspects: Sequence[Suspect], model: Model) -> LaneEngine:
    robots, worlds = [s.robot(model) for s in suspects], [s.reality.world(model.world) for s in suspects]
    return LaneEngine(robots, worlds)


def single_faults(robot: Robot) -> list[Fault]:
    kinds = [(kind, severity) for kind, severities in SEVERITIES.items() for severity in severities]
    return [fault for leg in range(len(robot.tips)) for kind in kinds if _can_have(robot, fault := Fault(leg, *kind))]


def _can_have(robot: Robot, fault: Fault) -> bool:
    try:
        damaged(robot, str(fault))
    except InputError:
        return False
    return True


def usual_damage(faults: Sequence[Fault]) -> list[tuple[Fault, ...]]:
    """None, each fault alone, and the loss of any two legs."""
    losses = [fault for fault in faults if fault.kind == "lose"]
    return [(), *((fault,) for fault in faults), *itertools.combinations(losses, 2)]


def nearby(reality: Reality, rng: np.random.Generator, scale: float = 1.0) -> Reality:
    """Some of its traits moved at random."""
    moves = scale * rng.normal(size=len(TRAITS) + 2) * (rng.random(len(TRAITS) + 2) < 0.5)
    traits = {
        name: round(float(np.clip(getattr(reality, name) + step * move, least, most)), 3)
        for (name, (step, least, most)), move in zip(TRAITS.items(), moves, strict=False)
    }
    place = np.clip(reality.payload_at + 0.05 * moves[-2:], -0.2, 0.2).round(3)
    return reality.model_copy(update=traits | {"payload_at": tuple(place.tolist())})


def mutated(suspect: Suspect, faults: Sequence[Fault], rng: np.random.Generator) -> Suspect:
    """Mostly another reality and severity; now and then a leg is healed, or given another fault."""
    by_leg = {fault.leg: fault for fault in suspect.faults}
    if faults and rng.random() < 0.3:
        new = faults[int(rng.integers(len(faults)))]
        if by_leg and rng.random() < 0.3:
            del by_leg[rng.choice(list(by_leg))]
        else:
            by_leg[new.leg] = new
        return Suspect(tuple(sorted(by_leg.values())), suspect.reality)
    for leg, fault in by_leg.items():
        if fault.severity:
            by_leg[leg] = fault._replace(
                severity=round(float(np.clip(fault.severity * rng.lognormal(0, 0.2), 0.02, 0.9)), 2)
            )
    return Suspect(tuple(by_leg.values()), nearby(suspect.reality, rng, rng.choice((0.3, 1.0))))
