"""A real robot, or another simulator, behind one function of the user's."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evorobo.brains import CONTROL_RATE, Brain
from evorobo.errors import InputError
from evorobo.physics import Episode
from evorobo.physics.commands import gait_angles
from evorobo.recovery import Measurement
from evorobo.recovery.journal import BadLog
from evorobo.robot import Array, Robot
from evorobo.robot.servo_bus import ServoBus
from evorobo.search import Genomes
from evorobo.store.sensors import at_ticks, read_sensors

KEYS = "distance", "sideways", "sensors"


class Gait(NamedTuple):
    """What the user's function is to play. Arrays have a row for each tick and a column for each joint, in radians."""

    genome: Genomes
    joints: list[str]
    angles: Array  # As the URDF counts them.
    ids: list[int]
    commands: Array  # As the servos count them.
    rate: int = CONTROL_RATE


@dataclass(frozen=True)
class RealRobot:
    model: Robot
    brain: Brain
    episode: Episode
    bus: ServoBus
    farthest: float  # A longer distance is likely in another unit.

    def gait(self, genome: Genomes) -> Gait:
        angles = gait_angles(self.model, self.brain, genome[None], self.episode.ticks)[0].astype(float)
        return Gait(
            genome.copy(),
            list(self.bus.joints),
            angles[:, self.bus.driven],
            list(self.bus.ids),
            self.bus.commands(angles),
        )

    def measure(self, function: Callable[[Gait], Any], genome: Genomes) -> Measurement | None:
        answer = function(self.gait(genome))
        if isinstance(answer, str) and answer == "skip":
            return None
        values = dict(answer) if isinstance(answer, Mapping) else {"distance": answer}
        numbers = values.get("distance"), values.get("sideways", 0.0)
        if set(values) - set(KEYS) or not all(isinstance(value, Real) and math.isfinite(value) for value in numbers):
            raise InputError(
                f'the trial function must return the distance in metres, "skip", or a dictionary of {", ".join(KEYS)}; '
                f"got {answer!r:.200}"
            )
        if abs(values["distance"]) > 3 * self.farthest:
            raise InputError(f"the trial function gave a distance of {values['distance']:g}; it must be in metres")
        try:
            return self.measurement(**values)
        except InputError as error:
            raise BadLog(str(error), self.measurement(values["distance"], values.get("sideways"))) from None

    def measurement(self, distance: float, sideways: float | None = None, sensors: Any = None) -> Measurement:
        """`sensors` is a CSV file's path, or its rows in seconds and radians."""
        moved, legs = (float(distance), None if sideways is None else float(sideways)), len(self.model.legs)
        if sensors is None:
            return Measurement(*moved)
        is_file = isinstance(sensors, str | os.PathLike)
        try:
            log = read_sensors(Path(sensors), legs) if is_file else np.asarray(sensors, float)
        except (TypeError, ValueError) as error:
            raise (error if is_file else InputError(f"sensors must be a path or rows of numbers: {error}")) from None
        return Measurement(*moved, *at_ticks(log, self.episode.ticks, legs, sensors if is_file else "sensors"))
