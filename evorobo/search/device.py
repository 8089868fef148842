"""Random numbers that are drawn on a GPU, for a search whose genomes stay there."""

from typing import Any

import numpy as np

from evorobo.simd import Numbers, Target, Whole
from evorobo.simd.arguments import per_episode
from evorobo.simd.memory import Array
from evorobo.simd.noise import normal, uniform
from evorobo.simd.values import Bits


def _draw(is_normal: bool, key: Whole, counters: Array[Bits], values: Numbers) -> None:
    values[0] = (normal if is_normal else uniform)(Bits.of(key), counters[0])


class DeviceGenerator:
    """The methods of NumPy's `Generator` that variation and selection use. Each draw takes its key from the host's."""

    def __init__(self, target: Target, host: np.random.Generator) -> None:
        self.target, self.host = target, host

    def _drawn(self, size: Any, is_normal: bool) -> Any:
        arrays, key = self.target.arrays, int(self.host.integers(2**31))
        values = arrays.empty(size, np.float32)
        if count := values.size:
            counters = per_episode(arrays.arange(count, dtype=np.uint32))
            self.target.run(_draw, count, is_normal, key, counters, per_episode(values.reshape(-1)))
        return values

    def random(self, size: Any, dtype: type = np.float32) -> Any:
        return self._drawn(size, is_normal=False)

    def standard_normal(self, size: Any, dtype: type = np.float32) -> Any:
        return self._drawn(size, is_normal=True)

    def integers(self, high: int, size: Any) -> Any:
        return (self.random(size).astype(float) * high).astype(int)
