"""Turns lane arithmetic and the loops around it into cached machine code."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

from llvmlite import ir
from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.types.function_type import CompileResultWAP
from numba.extending import intrinsic

from evorobo.simd.lanes import Lanes, Mask, Table, builder
from evorobo.simd.rows import Row, stored

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counting. Division by zero gives infinity, as in NumPy.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "nogil": True}
KERNEL_FOLDERS = ("simd", "brains", "physics")


def _argument(context: Any, kind: type, numba_type: types.Type, value: ir.Value) -> Any:
    def broadcast(scalar: ir.Value, scalar_type: types.Type) -> Lanes:
        return Lanes.broadcast(context.cast(builder.get(), scalar, scalar_type, types.float32))

    if issubclass(kind, Row):
        assert getattr(numba_type, "size", None) == kind.dtype.itemsize, f"expected a {kind.__name__} row"
        return kind(value)
    if not isinstance(numba_type, types.Array):
        return broadcast(value, numba_type)
    array = context.make_array(numba_type)(context, builder.get(), value)
    if kind is Table:
        return Table(array.data, broadcast(array.nitems, types.intp))
    return stored(kind, array.data)


def traced(function: Callable[..., Mask | None], **constants: Any) -> Callable[..., bool]:
    """Makes straight-line lane arithmetic callable from Numba code.

    Annotations say how arguments arrive: a record as a `Row`, an array as a `Table`, and a scalar as `Lanes`. An array
    of WIDTH columns may also arrive as `Lanes` or a vector of them. `constants` stand in for the last arguments.
    What is written must be reached through one argument alone.
    """
    kinds = [kind for name, kind in get_type_hints(function).items() if name not in ("return", *constants)]

    def generate(context: Any, emit: ir.IRBuilder, signature: Any, packed: list[ir.Value]) -> ir.Value:
        values = [emit.extract_value(packed[0], i) for i in range(len(kinds))]
        kind = ir.FunctionType(ir.IntType(1), [value.type for value in values])
        body = ir.Function(emit.module, kind, emit.module.get_unique_name(function.__name__))
        body.linkage = "internal"
        body.attributes.add("alwaysinline")
        builder.set(ir.IRBuilder(body.append_basic_block()))
        mask = function(*map(partial(_argument, context), kinds, signature.args[0], body.args), **constants)
        builder.get().ret(ir.IntType(1)(0) if mask is None else mask.any())
        return emit.call(body, values)

    def declare(_: Any, *arguments: types.Type) -> Any:
        return types.boolean(types.StarArgTuple.from_types(arguments)), generate

    return cast(Callable[..., bool], intrinsic(declare))


def inline(function: F) -> F:
    """A part of a kernel, callable from Numba code alone."""
    return cast(F, njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)(function))


@cache
def _fingerprint() -> str:
    package = Path(__file__).parents[1]
    sources = sorted(path for folder in KERNEL_FOLDERS for path in (package / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


class _SourcesCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache notices edits to a function's own file only. This one notices any kernel source."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _fingerprint()

    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:
        """Numba reads and writes within this. A full disk, or another user's files, cost only a compilation."""
        try:
            yield
        except OSError:
            _warn_of_no_cache()


@cache
def _warn_of_no_cache() -> None:
    logging.getLogger("evorobo").warning(
        "Compiled code cannot be kept, so each start compiles anew. Set NUMBA_CACHE_DIR to a folder that you can write."
    )


def cached_kernel(function: F) -> F:
    """Compiled on its first call, for this processor, and kept on disk."""
    dispatcher = njit(**OPTIONS)(function)
    try:
        dispatcher._cache = _SourcesCache(function)
    except RuntimeError:  # Numba found no folder that it may write to.
        _warn_of_no_cache()
    return cast(F, dispatcher)


@cache
def pointer(kernel: Any, signature: Any) -> Any:
    """A kernel as an argument for another. That one then compiles once, whichever kernel it is given."""
    kernel.compile(signature)
    address = CompileResultWAP(kernel.overloads[signature.args])
    address._numba_type_ = types.FunctionType(signature)
    return address
