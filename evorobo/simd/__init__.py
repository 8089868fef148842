"""Kernels: Python functions of numbers that hold a value for each of many robots, compiled for a processor or a GPU."""

from evorobo.simd.algebra import IDENTITY, Mat3, Quaternion, Sym3, Vec3, sincos
from evorobo.simd.memory import Integers, Known, Matrix, Numbers, Variable
from evorobo.simd.program import cases, each, either, span, when
from evorobo.simd.rows import Given, Kept, Row, Rows
from evorobo.simd.targets import LANES, WIDTH, Target
from evorobo.simd.values import Index, Lanes, Mask, Whole

__all__ = [
    "IDENTITY",
    "LANES",
    "WIDTH",
    "Given",
    "Index",
    "Integers",
    "Kept",
    "Known",
    "Lanes",
    "Mask",
    "Mat3",
    "Matrix",
    "Numbers",
    "Quaternion",
    "Row",
    "Rows",
    "Sym3",
    "Target",
    "Variable",
    "Vec3",
    "Whole",
    "cases",
    "each",
    "either",
    "sincos",
    "span",
    "when",
]
