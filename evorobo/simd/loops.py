"""Lane arithmetic with loops, over float32 arrays of WIDTH columns, which Numba would not vectorise by itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from evorobo.simd.lanes import VECTOR, WIDTH, Lanes, builder


class Stack:
    """A contiguous array, each row of which is one `Lanes`."""

    def __init__(self, context: Any, kind: types.Array, value: ir.Value) -> None:
        self.emit = emit = builder.get()
        array = context.make_array(kind)(context, emit, value)
        self.first = emit.bitcast(array.data, VECTOR.as_pointer())
        self.count = emit.sdiv(array.nitems, array.nitems.type(WIDTH))

    def _at(self, row: ir.Value | int) -> ir.Value:
        return self.emit.gep(self.first, [self.count.type(row) if isinstance(row, int) else row], source_etype=VECTOR)

    def __getitem__(self, row: ir.Value | int) -> Lanes:
        return Lanes.of(self.emit.load(self._at(row), align=4, typ=VECTOR))

    def __setitem__(self, row: ir.Value | int, lanes: Lanes) -> None:
        self.emit.store(lanes.value, self._at(row), align=4)

    @contextmanager
    def each_row(self) -> Iterator[ir.Value]:
        with cgutils.for_range(self.emit, self.count) as loop:
            yield loop.index

    def dot(self, other: "Stack") -> Lanes:
        emit, total = self.emit, cgutils.alloca_once_value(self.emit, VECTOR(None))
        with self.each_row() as k:
            # Not fused, as each row then waits only for an addition.
            emit.store(emit.fadd(emit.load(total), emit.fmul(self[k].value, other[k].value)), total)
        return Lanes.of(emit.load(total))


def on_stacks(function: Callable[..., None]) -> Callable[..., None]:
    """Makes a function of stacks callable from Numba code, with arrays."""

    def generate(context: Any, emit: ir.IRBuilder, signature: Any, packed: list[ir.Value]) -> None:
        builder.set(emit)
        function(*map(partial(Stack, context), signature.args[0], cgutils.unpack_tuple(emit, packed[0])))

    def declare(_: Any, *arrays: types.Array) -> Any:
        return types.void(types.StarArgTuple.from_types(arrays)), generate

    return cast(Callable[..., None], intrinsic(declare))
