"""What every brain is: a compiled function from time and sensors to joint targets."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numba import types
from numpy.typing import NDArray

Floats = NDArray[np.float32]

CONTROL_RATE = 60  # Ticks a second. A brain thinks once a tick.

Think = Callable[[int, Floats, Floats, Floats, Floats, Floats], None]
THINK_SIGNATURE = types.void(types.int64, *[types.float32[:, ::1]] * 5)


class Brain(Protocol):
    """Both engines call the same `think(tick, wiring, parameters, sensors, memory, targets)`.

    `wiring` is shared. The other arrays have a column for each robot: the lane engine passes a block of them, PyBullet
    one. `think` fills `targets` (joints, robots) with angles relative to the standing pose. `memory` starts at zero.
    """

    @property
    def think(self) -> Think:
        """A Numba function."""

    @property
    def wiring(self) -> Floats: ...

    @property
    def genes(self) -> int: ...

    @property
    def memory_size(self) -> int: ...

    @property
    def senses(self) -> bool:
        """False spares the engines the sensors' cost, and leaves `sensors` at zero."""

    def decode(self, genomes: NDArray[np.floating]) -> Floats:
        """Genomes (n, genes), each gene in [0, 1], to parameters (n, any number)."""
