"""Arrays on the processor or on a GPU. NumPy hands its functions on to a GPU's arrays, so most code serves both."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

A = TypeVar("A")


def is_on_gpu(array: object) -> bool:
    """As CuPy's are. Other libraries' arrays come to the host by `np.asarray`."""
    return hasattr(array, "__cuda_array_interface__") and hasattr(array, "get")


def on_host(array: A) -> A:
    return array.get() if is_on_gpu(array) else array  # type: ignore[attr-defined]


def beside(other: Any, values: ArrayLike) -> NDArray[Any]:
    """These values, wherever the other array is."""
    return np.asarray(values, like=other) if is_on_gpu(other) else np.asarray(on_host(values))
