"""Fitness for bodies that evolve. Only steady progress counts, so a fall, a leap or a jolt earns nothing.

The first fifth of an episode is ignored. The rest is cut into four spells, and the torso's mean places in them are
joined by three legs of a journey.
"""

import numpy as np

from evorobo.brains import CONTROL_RATE
from evorobo.physics import Rollout
from evorobo.robot import Array
from evorobo.tasks.measures import Measure

SPELLS = 5
LONG_SECONDS = 30.0


def _velocities(rollout: Rollout) -> Array:
    """On each leg of the journey, (episode, leg), as complex numbers in m/s."""
    ticks = (rollout.frames.shape[1] - 1) // SPELLS
    spells = rollout.position[:, -ticks * (SPELLS - 1) :, :2].reshape(len(rollout), SPELLS - 1, ticks, 2)
    x, y = np.einsum("esta->aes", spells, dtype=float) / ticks
    return np.asarray(np.diff(x + 1j * y, axis=1) * CONTROL_RATE / ticks)


def pace(rollout: Rollout) -> Array:
    """Speed in a straight line, in any direction, over the whole journey."""
    return np.asarray(np.abs(_velocities(rollout).mean(axis=1)))


def _steady(velocities: Array, heading: Array | float, seconds: float) -> Array:
    """The slowest leg along the heading, less what the path's curve would take from it over a long walk."""
    slowest = (velocities * np.exp(-1j * heading)).real.min(axis=1)
    turn = np.angle(velocities[:, -1] * velocities[:, 0].conj()) / (2 * seconds / SPELLS) * LONG_SECONDS
    return np.asarray(np.minimum(slowest, slowest / (1 + turn**2 / 24)))  # To second order, an arc's chord.


def speed(rollout: Rollout) -> Array:
    """Steady speed in any direction."""
    velocities = _velocities(rollout)
    return _steady(velocities, np.angle(velocities.sum(axis=1, keepdims=True)), rollout.seconds)


def forward(rollout: Rollout) -> Array:
    """Steady speed along x."""
    return _steady(_velocities(rollout), 0.0, rollout.seconds)


def efficiency(rollout: Rollout) -> Array:
    """Steady speed for each watt, with one watt added for the electronics, so that standing still does not pay."""
    return np.asarray(speed(rollout) / (1 + rollout.energy[:, -1] / rollout.seconds))


FITNESS: dict[str, Measure] = {"speed": speed, "forward": forward, "efficiency": efficiency}
