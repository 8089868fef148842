"""How badly simulated episodes explain a measurement."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.brains import CONTROL_RATE
from evorobo.physics import Rollout
from evorobo.recovery.trials import Measurement
from evorobo.robot import Array
from evorobo.tasks.measures import attitude, lurched, wrapped

LAGS = -1, 0, 1, 2, 3, 4, 6  # Ticks by which the real robot may trail its commands.
STRIDE, TURN_STRIDES = 2, 7
# Below these, a difference says more about the simulator than about the robot: radians, robot sizes, and a share.
SWAY, LEAN, TURN, TRAVEL, TOUCH = 0.012, 0.015, 0.015, 0.1, 0.2


class Traces(NamedTuple):
    """What sensors would have shown, with a row for each episode."""

    travel: Array  # Forward and sideways, in robot sizes.
    attitude: Array
    feet_down: Array
    lurches: NDArray[np.bool_]

    @staticmethod
    def of(rollout: Rollout, slopes: Array, size: float) -> "Traces":
        with np.errstate(invalid="ignore", over="ignore"):
            travel = (rollout.position[:, -1, :2] - rollout.position[:, 0, :2]) / size
            angles, lurches = attitude(rollout, slopes), lurched(rollout)
        travel[rollout.blown_up] = np.nan
        return Traces(travel, angles, rollout.feet_down, lurches)

    def as_measured(self, n: int) -> Measurement:
        forward, sideways = self.travel[n].tolist()
        return Measurement(forward, sideways, self.attitude[n])


def misfit(traces: Traces, measurement: Measurement, size: float, lags: tuple[int, ...] = LAGS) -> Array:
    """For each episode, a sum of logarithms of squared errors, as when the size of each error is itself unknown."""
    moved = np.array([measurement.distance, *([] if measurement.sideways is None else [measurement.sideways])]) / size
    total = _surprise(traces.travel[:, : len(moved)] - moved, TRAVEL) / 2
    with np.errstate(invalid="ignore"):
        total = total + np.min([_motion(traces, measurement, lag) for lag in lags], axis=0)
    return np.asarray(np.nan_to_num(total, nan=np.inf))


def _motion(traces: Traces, measurement: Measurement, lag: int) -> Array:
    """Second by second, so that a late fall does not hide how well the start agreed."""
    ticks = np.arange(max(LAGS), traces.attitude.shape[1] + min(LAGS), STRIDE)
    total, windows = np.zeros(len(traces.travel)), max(1, round(len(ticks) * STRIDE / CONTROL_RATE))
    if measurement.attitude is not None and len(ticks) > 2 * TURN_STRIDES:
        errors = wrapped(traces.attitude[:, ticks - lag] - measurement.attitude[ticks].astype(np.float32))
        for window in np.array_split(errors, windows, axis=1):
            lean = window[..., :2].mean(axis=1, keepdims=True)
            sway = window[..., :2] - lean
            # A heading drifts from the first slip on, so only its changes over short times count.
            turns = wrapped(window[:, TURN_STRIDES:, 2] - window[:, :-TURN_STRIDES, 2])
            surprises = _surprise(sway[..., 0], SWAY), _surprise(sway[..., 1], SWAY), _surprise(turns, TURN)
            total += (sum(surprises) + _surprise(lean[:, 0], LEAN) / 2) / windows
    if measurement.feet_down is not None and measurement.feet_down.size and len(ticks):
        wrong = traces.feet_down[:, ticks - lag] - measurement.feet_down[ticks]
        total += 2 * _surprise(wrong.reshape(len(total), -1), TOUCH)
    return total


def _surprise(errors: Array, floor: float) -> Array:
    return np.asarray(np.log1p(np.mean(np.square(errors), axis=1) / floor**2))
