"""Checks all that is handed to a kernel, as compiled code reads and writes past the end of an array without a word."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from evorobo.brains import Brain, Floats, Think
from evorobo.brains.base import BRAIN_ATTRIBUTES, TRACED, Layout
from evorobo.errors import InputError
from evorobo.physics.control import sensor_count
from evorobo.robot import Robot
from evorobo.simd.arrays import is_on_gpu, on_host
from evorobo.user_code import blaming


def is_whole(value: Any) -> bool:
    """From 0 up."""
    return isinstance(value, int | np.integer) and bool(value >= 0)


def check_type(what: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be of the type {kind.__name__}, got {type(value).__name__}")


def as_numbers(what: str, values: object, axes: str = "", shape: tuple[int | None, ...] = ()) -> NDArray[Any]:
    """If `axes` names any, the array must have this shape. An axis of None may have any length."""
    array = _as_array(values)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be an array of numbers, in rows of equal length")
    if axes and (array.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, array.shape, strict=True))):
        wanted = str(shape).replace("None", "any")
        raise InputError(f"{what} must have the shape ({axes}), which is {wanted}, got {array.shape}")
    return array


def as_mask(which: object, count: int) -> NDArray[np.bool_]:
    """Numbers are refused, as [0, 1] could mean both robots or the second."""
    mask = _as_array(which)
    if mask.dtype != bool or mask.shape not in ((), (count,)):
        raise InputError(f"a mask must be {count} booleans, one for each robot, got {mask.dtype} of shape {mask.shape}")
    return np.broadcast_to(mask, count)


def as_keys(seeds: object, count: int) -> NDArray[np.uint64]:
    keys = _as_array(seeds)
    if keys.dtype.kind not in "iu" or keys.shape not in ((), (count,)) or (keys < 0).any():
        raise InputError(f"seeds must be one whole number from 0 to 2**63, or {count} of them: one for each episode")
    return np.broadcast_to(keys, count).astype(np.uint64)


def _as_array(values: Any) -> NDArray[Any]:
    try:
        return values if is_on_gpu(values) else np.asarray(values)
    except ValueError:  # Its rows are ragged.
        return np.array(None)


def check_brain(brain: Brain, robot: Robot) -> None:
    if missing := [name for name in BRAIN_ATTRIBUTES if not hasattr(brain, name)]:
        raise InputError(f"{type(brain).__name__} is not a brain, as it lacks {', '.join(missing)}")
    if (layout := getattr(brain, "layout", Layout.of(robot))) != Layout.of(robot):
        raise InputError(f"this brain was made for {layout}, but robot {robot.name!r} has {Layout.of(robot)}")
    if brain.think in TRACED and not hasattr(brain, "layout"):
        raise InputError(
            "a built-in brain's think checks no index, so a brain that uses it must be a subclass of that one"
        )
    wiring = brain.wiring
    if (
        not isinstance(wiring, np.ndarray)
        or wiring.dtype != np.float32
        or wiring.ndim != 2
        or not wiring.flags.c_contiguous
    ):
        raise InputError("a brain's wiring must be a contiguous array of float32 with two axes")
    if not (brain.think in TRACED or _is_numbas(brain.think)) or not is_whole(brain.memory_size):
        raise InputError("a brain's think must be a Numba function in a staticmethod, and its memory_size a count")


def decoded(brain: Brain, genomes: NDArray[Any], robot: Robot, ticks: int) -> Floats:
    """A brain that has no `layout` first thinks with every index checked, at the first tick and the last."""
    if not np.isfinite(genomes).all():
        raise InputError("a gene is NaN or infinite; those of most brains lie between 0 and 1")
    own = f"python:{type(brain).__name__}" * (not hasattr(brain, "layout"))
    with blaming("decode of the brain", own):
        made = brain.decode((genomes if hasattr(brain, "decodes_on_gpu") else on_host(genomes)).astype(float))
    parameters = as_numbers("decoded genomes", made, "genomes, parameters", (len(genomes), None)).astype(np.float32)
    if own:
        sizes = sensor_count(robot), brain.memory_size, len(robot.joints)
        arrays = parameters[0, :, None].copy(), *(np.zeros((size, 1), np.float32) for size in sizes)
        try:
            for tick in (0, ticks - 1):
                _bounds_checked(brain.think)(tick, brain.wiring, *arrays)
        except (IndexError, ValueError) as error:
            raise InputError(
                f"this brain does not fit robot {robot.name!r}, which has {Layout.of(robot)} and {sizes[0]} sensors, "
                f"or its own wiring, parameters or memory: {error}"
            ) from None
        except Exception as error:  # Numba raises errors of many kinds.
            raise InputError(f"Numba cannot compile the think of {type(brain).__name__}: {error}") from None
    return parameters


def _is_numbas(think: Any) -> bool:
    from numba.extending import is_jitted

    return bool(is_jitted(think))


@cache
def _bounds_checked(think: Any) -> Callable[..., None]:
    from numba import njit

    return cast(Think, njit(boundscheck=True, error_model="numpy")(think.py_func))
