"""Compiles loops over plain numbers, with Numba. That suits work on one thing at a time, such as a ray or a maze."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from evorobo.simd.cache import warn_of_no_cache

F = TypeVar("F", bound=Callable[..., Any])

# These functions allocate nothing, so they do without reference counting. Division by zero gives infinity, as in NumPy.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "nogil": True}


def inline(function: F) -> F:
    """A part of a compiled function, callable from Numba code alone."""
    return cast(F, njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)(function))


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:
        """Numba reads and writes within this. A full disk, or another user's files, cost only a compilation."""
        try:
            yield
        except OSError:
            warn_of_no_cache()


def cached_kernel(function: F) -> F:
    """Compiled on its first call, for this processor, and kept on disk."""
    dispatcher = njit(**OPTIONS)(function)
    try:
        dispatcher._cache = _ForgivingCache(function)
    except RuntimeError:  # Numba found no folder that it may write to.
        warn_of_no_cache()
    return cast(F, dispatcher)


@intrinsic  # type: ignore[untyped-decorator]
def call_body(_: Any, address: Any, words: Any) -> Any:
    """From Numba code, calls the body of a kernel for `ALONE`, with a tuple of its words."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: list[ir.Value]) -> None:
        values = [*cgutils.unpack_tuple(builder, arguments[1]), *[ir.IntType(32)(0)] * 2]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), values)

    return types.void(address, words), generate
