"""The lane number: WIDTH float32 values in one vector register.

Arithmetic on `Lanes` computes nothing. It runs once, while Numba compiles a `traced` function, and each operator
stands for one vector instruction. LLVM maps those to AVX-512, AVX2 or NEON, whichever the processor has.

An instruction is written only when a stored result needs it. So few values are alive at once, and few are spilled from
registers to memory. That matters, as a store costs as much time as two multiplications.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property

from llvmlite import ir
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features

WIDTH = 16 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else 8
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
INTEGER = ir.IntType(32)
FLAGS = ("contract", "nsz", "reassoc")  # Allow fused multiply-adds, but keep NaN meaningful.

builder: ContextVar[ir.IRBuilder] = ContextVar("builder")


@dataclass(eq=False)
class _Deferred:
    write: Callable[[], ir.Value]

    @cached_property
    def value(self) -> ir.Value:
        return self.write()


class Lanes(_Deferred):
    @staticmethod
    def of(number: Number | ir.Value) -> Lanes:
        if isinstance(number, Lanes):
            return number
        if isinstance(number, ir.Value):
            return Lanes(lambda: number)
        return ZERO if number == 0 else ONE if number == 1 else Lanes.of(VECTOR([float(number)] * WIDTH))

    @staticmethod
    def broadcast(scalar: ir.Value) -> Lanes:
        first = builder.get().insert_element(VECTOR(ir.Undefined), scalar, INTEGER(0))
        return Lanes.of(builder.get().shuffle_vector(first, first, ir.VectorType(INTEGER, WIDTH)(None)))

    def _arithmetic(self, instruction: str, other: Lanes) -> Lanes:
        def write() -> ir.Value:
            # An instruction can read one operand from memory, but not two.
            second = other.hold() if isinstance(self, Stored) and isinstance(other, Stored) and not self.held else other
            return getattr(builder.get(), instruction)(self.value, second.value, flags=FLAGS)

        return Lanes(write)

    def _call(self, name: str) -> Lanes:
        kind = ir.FunctionType(VECTOR, [VECTOR])
        function = cgutils.get_or_insert_function(builder.get().module, kind, f"llvm.{name}.v{WIDTH}f32")
        return Lanes(lambda: builder.get().call(function, [self.value]))

    # LLVM may not drop x * 0 or x - x, as x could be NaN. Dropping them here makes the zeros of a sparse matrix free.

    def __add__(self, other: Number) -> Lanes:
        other = Lanes.of(other)
        return other if self is ZERO else self if other is ZERO else self._arithmetic("fadd", other)

    def __sub__(self, other: Number) -> Lanes:
        other = Lanes.of(other)
        return ZERO if self is other else self if other is ZERO else self._arithmetic("fsub", other)

    def __mul__(self, other: Number) -> Lanes:
        other = Lanes.of(other)
        if self is ZERO or other is ONE:
            return self
        return other if other is ZERO or self is ONE else self._arithmetic("fmul", other)

    def __truediv__(self, other: Number) -> Lanes:
        return self._arithmetic("fdiv", Lanes.of(other))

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
        return Mask(lambda: builder.get().fcmp_ordered("<", self.value, Lanes.of(other).value))

    def __gt__(self, other: Number) -> Mask:
        return Lanes.__lt__(Lanes.of(other), self)

    def sqrt(self) -> Lanes:
        return self._call("sqrt")

    def floor(self) -> Lanes:
        return self._call("floor")

    def round(self) -> Lanes:
        return self._call("rint")

    def min(self, other: Number) -> Lanes:
        """The smaller value; `other` where this one is NaN."""
        return (self < other).select(self, other)

    def max(self, other: Number) -> Lanes:
        """The larger value; `other` where this one is NaN."""
        return (self > other).select(self, other)

    def clip(self, low: Number, high: Number) -> Lanes:
        return self.max(low).min(high)


class Stored(Lanes):
    """A number in memory. Each use reads it again, which is free, unless it is held in a register."""

    held: ir.Value | None = None

    @property
    def value(self) -> ir.Value:
        return self.held or self.write()

    def hold(self) -> Stored:
        self.held = self.value
        return self


Number = Lanes | float
ZERO, ONE = Lanes.of(VECTOR(None)), Lanes.of(VECTOR([1.0] * WIDTH))


class Mask(_Deferred):
    """A truth value for each lane. Returned from a traced function, it says whether any lane is true."""

    def __and__(self, other: Mask) -> Mask:
        return Mask(lambda: builder.get().and_(self.value, other.value))

    def __or__(self, other: Mask) -> Mask:
        return Mask(lambda: builder.get().or_(self.value, other.value))

    def __invert__(self) -> Mask:
        return Mask(lambda: builder.get().not_(self.value))

    def __bool__(self) -> bool:
        raise TypeError("lanes cannot branch: use select")

    def select(self, if_true: Number, if_false: Number = 0.0) -> Lanes:
        return Lanes(lambda: builder.get().select(self.value, Lanes.of(if_true).value, Lanes.of(if_false).value))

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
        return Lanes.of(values)
