"""The one contract for a fitness or a descriptor of the user's: a row for each episode, in which NaN voids it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evorobo.errors import InputError
from evorobo.physics import Rollout
from evorobo.robot import Array
from evorobo.user_code import UserFunction


def checked(label: str, what: str, given: Any, counts: NDArray[np.bool_]) -> Array:
    """Only the rows that count must be sound. A value that is infinite is as void as NaN."""
    try:
        values = np.array(given, float)
    except (TypeError, ValueError):
        values = np.zeros(())
    if values.shape[:1] != counts.shape or values.ndim > (1 if what == "fitness" else 2) or not values.size:
        wanted = "one number" if what == "fitness" else "a row of numbers"
        raise InputError(
            f"{label} gave a {what} of shape {values.shape} for {len(counts)} episodes; give {wanted} each"
        )
    values[np.isinf(values)] = np.nan
    if what.startswith("descriptor") and (np.abs(values[counts] - 0.5) > 0.5 + 1e-6).any():
        raise InputError(f"{label} gave a {what} outside 0 to 1; scale or clip it")
    return values if what == "fitness" else values.reshape(len(counts), -1)


@dataclass(frozen=True)
class UsersMeasure:
    what: str
    function: UserFunction

    def __call__(self, rollout: Rollout) -> Array:
        return checked(self.function.label, self.what, self.function(rollout), ~rollout.blown_up)
