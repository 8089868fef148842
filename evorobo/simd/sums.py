"""Loops over contiguous float32 rows of WIDTH values, which Numba would not vectorise by itself."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from evorobo.simd.lanes import VECTOR, WIDTH, Lanes, builder


class _Rows:
    def __init__(self, context: Any, emit: ir.IRBuilder, kind: types.Array, value: ir.Value) -> None:
        array = context.make_array(kind)(context, emit, value)
        self.emit, self.first = emit, emit.bitcast(array.data, VECTOR.as_pointer())
        self.count = emit.sdiv(array.nitems, array.nitems.type(WIDTH))

    def _at(self, row: ir.Value | int) -> ir.Value:
        return self.emit.gep(self.first, [self.count.type(row) if isinstance(row, int) else row], source_etype=VECTOR)

    def __getitem__(self, row: ir.Value | int) -> Lanes:
        return Lanes.of(self.emit.load(self._at(row), align=4, typ=VECTOR))

    def __setitem__(self, row: ir.Value | int, lanes: Lanes) -> None:
        self.emit.store(lanes.value, self._at(row), align=4)


def _rows(context: Any, emit: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> list[_Rows]:
    builder.set(emit)
    return [_Rows(context, emit, *each) for each in zip(signature.args, values, strict=True)]


@intrinsic  # type: ignore[untyped-decorator]
def add_products(_: Any, total: Any, weights: Any, signals: Any) -> Any:
    """`total += (weights * signals).sum(axis=0)`"""

    def generate(context: Any, emit: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> None:
        total, weights, signals = _rows(context, emit, signature, values)
        running = cgutils.alloca_once_value(emit, total[0].value)
        with cgutils.for_range(emit, weights.count) as loop:
            emit.store(
                emit.fadd(emit.load(running), emit.fmul(weights[loop.index].value, signals[loop.index].value)), running
            )
        total[0] = Lanes.of(emit.load(running))

    return types.void(total, weights, signals), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_scaled(_: Any, weights: Any, signals: Any, terms: Any) -> Any:
    """`weights = clip(weights + slope * signals + shift, -limit, limit)`, where those three are the rows of `terms`."""

    def generate(context: Any, emit: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> None:
        weights, signals, terms = _rows(context, emit, signature, values)
        slope, shift, limit = terms[0], terms[1], terms[2]
        with cgutils.for_range(emit, weights.count) as loop:
            weights[loop.index] = (weights[loop.index] + slope * signals[loop.index] + shift).clip(-limit, limit)

    return types.void(weights, signals, terms), generate
