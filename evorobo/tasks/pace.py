"""Fitness for bodies that evolve. Only steady progress counts, so a fall, a leap or a jolt earns nothing.

The first fifth of an episode is ignored. The rest is cut into four spells, and the torso's mean places in them are
joined by three stretches of a journey.
"""

import numpy as np

from evorobo.brains import CONTROL_RATE
from evorobo.physics import Rollout
from evorobo.robot import Array
from evorobo.tasks.measures import Measure

SPELLS = 5
LONG_SECONDS = 30.0


def _velocities(rollout: Rollout) -> tuple[Array, Array]:
    """For each episode and stretch, in m/s: along the ground, as complex numbers, and upward."""
    ticks = (rollout.frames.shape[1] - 1) // SPELLS
    spells = rollout.position[:, -ticks * (SPELLS - 1) :].reshape(len(rollout), SPELLS - 1, ticks, 3)
    x, y, z = np.diff(np.einsum("esta->aes", spells, dtype=float), axis=2) * CONTROL_RATE / ticks**2
    return x + 1j * y, z


def pace(rollout: Rollout) -> Array:
    """Speed in a straight line, in any direction, over the whole journey."""
    return np.asarray(np.abs(_velocities(rollout)[0].mean(axis=1)))


def forward_pace(rollout: Rollout) -> Array:
    return np.asarray(_velocities(rollout)[0].real.mean(axis=1))


def _steady(rollout: Rollout, in_any_direction: bool) -> Array:
    """The slowest stretch, less what the path's curve would take from it over a long walk, and less any descent."""
    along, upward = _velocities(rollout)
    heading = np.angle(along.sum(axis=1, keepdims=True)) if in_any_direction else 0.0
    slowest = (along * np.exp(-1j * heading)).real.min(axis=1)
    turn = np.angle(along[:, -1] * along[:, 0].conj()) / (2 * rollout.seconds / SPELLS) * LONG_SECONDS
    straight = np.minimum(slowest, slowest / (1 + turn**2 / 24))  # To second order, an arc's chord.
    return np.asarray(straight + np.minimum(upward.mean(axis=1), 0))


def speed(rollout: Rollout) -> Array:
    """Steady speed in any direction."""
    return _steady(rollout, in_any_direction=True)


def forward(rollout: Rollout) -> Array:
    """Steady speed along x."""
    return _steady(rollout, in_any_direction=False)


def efficiency(rollout: Rollout) -> Array:
    """Steady speed for each watt, with one watt added for the electronics, so that standing still does not pay."""
    return np.asarray(speed(rollout) / (1 + rollout.energy[:, -1] / rollout.seconds))


FITNESS: dict[str, Measure] = {"speed": speed, "forward": forward, "efficiency": efficiency}
