"""The lane number: WIDTH float32 values in one vector register.

Arithmetic on `Lanes` computes nothing. It runs once, while Numba compiles a `traced` function, and each operator
writes one vector instruction. LLVM maps those to AVX-512, AVX2 or NEON, whichever the processor has.
"""

from __future__ import annotations

from contextvars import ContextVar
from dataclasses import dataclass

from llvmlite import ir
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features

WIDTH = 16 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else 8
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
INTEGER = ir.IntType(32)
FLAGS = ("contract", "nsz", "reassoc")  # Allow fused multiply-adds, but keep NaN meaningful.

builder: ContextVar[ir.IRBuilder] = ContextVar("builder")


@dataclass(frozen=True, eq=False)
class Lanes:
    value: ir.Value

    @staticmethod
    def of(number: Number) -> Lanes:
        if isinstance(number, Lanes):
            return number
        return ZERO if number == 0 else Lanes(VECTOR([float(number)] * WIDTH))

    @staticmethod
    def broadcast(scalar: ir.Value) -> Lanes:
        first = builder.get().insert_element(VECTOR(ir.Undefined), scalar, INTEGER(0))
        return Lanes(builder.get().shuffle_vector(first, first, ir.VectorType(INTEGER, WIDTH)(None)))

    def _arithmetic(self, instruction: str, other: Number) -> Lanes:
        return Lanes(getattr(builder.get(), instruction)(self.value, Lanes.of(other).value, flags=FLAGS))

    def _call(self, name: str) -> Lanes:
        kind = ir.FunctionType(VECTOR, [VECTOR])
        function = cgutils.get_or_insert_function(builder.get().module, kind, f"llvm.{name}.v{WIDTH}f32")
        return Lanes(builder.get().call(function, [self.value]))

    def __add__(self, other: Number) -> Lanes:
        return self._arithmetic("fadd", other)

    def __sub__(self, other: Number) -> Lanes:
        return self._arithmetic("fsub", other)

    def __mul__(self, other: Number) -> Lanes:
        # LLVM may not drop x * 0, as x could be NaN. Dropping it here makes the zeros of a sparse matrix free.
        return ZERO if ZERO in (self, Lanes.of(other)) else self._arithmetic("fmul", other)

    def __truediv__(self, other: Number) -> Lanes:
        return self._arithmetic("fdiv", other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: float) -> Lanes:
        return Lanes.of(other) - self

    def __rtruediv__(self, other: float) -> Lanes:
        return Lanes.of(other) / self

    def __neg__(self) -> Lanes:
        return ZERO - self

    def __abs__(self) -> Lanes:
        return self._call("fabs")

    def __lt__(self, other: Number) -> Mask:
        return Mask(builder.get().fcmp_ordered("<", self.value, Lanes.of(other).value))

    def __gt__(self, other: Number) -> Mask:
        return Lanes.of(other) < self

    def sqrt(self) -> Lanes:
        return self._call("sqrt")

    def floor(self) -> Lanes:
        return self._call("floor")

    def min(self, other: Number) -> Lanes:
        """The smaller value; `other` where this one is NaN."""
        return (self < other).select(self, other)

    def max(self, other: Number) -> Lanes:
        """The larger value; `other` where this one is NaN."""
        return (self > other).select(self, other)

    def clip(self, low: Number, high: Number) -> Lanes:
        return self.max(low).min(high)


Number = Lanes | float
ZERO = Lanes(VECTOR(None))


@dataclass(frozen=True, eq=False)
class Mask:
    """A truth value for each lane. Returned from a traced function, it says whether any lane is true."""

    value: ir.Value

    def __and__(self, other: Mask) -> Mask:
        return Mask(builder.get().and_(self.value, other.value))

    def __or__(self, other: Mask) -> Mask:
        return Mask(builder.get().or_(self.value, other.value))

    def __bool__(self) -> bool:
        raise TypeError("lanes cannot branch: use select")

    def select(self, if_true: Number, if_false: Number = 0.0) -> Lanes:
        return Lanes(builder.get().select(self.value, Lanes.of(if_true).value, Lanes.of(if_false).value))

    def any(self) -> ir.Value:
        bits = ir.IntType(WIDTH)
        return builder.get().icmp_unsigned("!=", builder.get().bitcast(self.value, bits), bits(0))


@dataclass(frozen=True)
class Table:
    """A flat float32 array that each lane reads at an index of its own."""

    data: ir.Value
    size: Lanes

    def __getitem__(self, index: Lanes) -> Lanes:
        emit = builder.get()
        # Clipping also catches NaN, so a lane that blew up cannot read outside the array.
        indices = emit.fptosi(index.clip(0.0, self.size - 1.0).value, ir.VectorType(INTEGER, WIDTH))
        values = VECTOR(ir.Undefined)
        for lane in map(INTEGER, range(WIDTH)):
            address = emit.gep(self.data, [emit.extract_element(indices, lane)])
            values = emit.insert_element(values, emit.load(address), lane)
        return Lanes(values)
