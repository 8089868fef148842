"""Numbers that hold one value for each of WIDTH robots, and the way to compile code written with them."""

from evorobo.simd.algebra import Mat3, Quaternion, Sym3, Vec3, sincos
from evorobo.simd.compile import cached_kernel, inline, pointer, traced
from evorobo.simd.lanes import WIDTH, Lanes, Mask, Table
from evorobo.simd.rows import Row, Rows

__all__ = [
    "WIDTH",
    "Lanes",
    "Mask",
    "Mat3",
    "Quaternion",
    "Row",
    "Rows",
    "Sym3",
    "Table",
    "Vec3",
    "cached_kernel",
    "inline",
    "pointer",
    "sincos",
    "traced",
]
