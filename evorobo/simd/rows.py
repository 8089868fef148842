"""Named lane data in memory.

A `Row` subclass lists its fields as annotations. To NumPy it is a structured dtype whose field `name` has the shape
(values, WIDTH). In a traced function, reading or assigning `row.name` is a vector load or store.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, get_type_hints

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from evorobo.simd.lanes import INTEGER, VECTOR, WIDTH, Lanes, Stored, builder

VECTOR_BYTES = 4 * WIDTH
Rows = NDArray[Any]


@cache
def _parts(kind: type) -> list[type]:
    return list(get_type_hints(kind).values())


def _count(kind: type) -> int:
    return 1 if kind is Lanes else sum(map(_count, _parts(kind)))


def _assemble(kind: type, values: Iterator[Lanes]) -> Any:
    return next(values) if kind is Lanes else kind(*(_assemble(part, values) for part in _parts(kind)))


def _flatten(value: Any) -> list[Lanes]:
    if isinstance(value, Lanes | float):
        return [Lanes.of(value)]
    return [number for part in value for number in _flatten(part)]


def _load(pointer: ir.Value, place: int) -> ir.Value:
    return builder.get().load(_address(pointer, place), align=4, typ=VECTOR)


def _address(pointer: ir.Value, place: int) -> ir.Value:
    first = builder.get().bitcast(pointer, VECTOR.as_pointer())
    return builder.get().gep(first, [INTEGER(place)], source_etype=VECTOR)


def stored(kind: type, pointer: ir.Value) -> Any:
    """The number, vector or matrix that starts at this address."""
    return _assemble(kind, (Stored(partial(_load, pointer, place)) for place in range(_count(kind))))


class Row:
    dtype: ClassVar[np.dtype[np.void]]
    kinds: ClassVar[dict[str, type]]

    def __init_subclass__(cls) -> None:
        cls.kinds = {name: kind for name, kind in get_type_hints(cls).items() if name not in Row.__annotations__}
        cls.dtype = np.dtype([(name, np.float32, (_count(kind), WIDTH)) for name, kind in cls.kinds.items()])

    @classmethod
    def zeros(cls, *shape: int) -> Rows:
        """Rows aligned so that no vector straddles two cache lines."""
        size = int(np.prod(shape)) * cls.dtype.itemsize
        raw = np.zeros(size + VECTOR_BYTES, np.uint8)
        skip = -raw.ctypes.data % VECTOR_BYTES
        return raw[skip : skip + size].view(cls.dtype).reshape(shape)

    def __init__(self, pointer: ir.Value) -> None:
        vars(self).update(pointer=pointer, read=[])

    def _places(self, name: str) -> range:
        assert self.dtype.fields
        first = self.dtype.fields[name][1] // VECTOR_BYTES
        return range(first, first + _count(self.kinds[name]))

    if not TYPE_CHECKING:  # Hidden, so that a type checker still catches a misspelt field.

        def __getattr__(self, name: str) -> Any:
            numbers = {place: Stored(partial(_load, self.pointer, place)) for place in self._places(name)}
            self.read.extend(numbers.items())
            return _assemble(self.kinds[name], iter(numbers.values()))

        def __setattr__(self, name: str, value: Any) -> None:
            for place, number in zip(self._places(name), _flatten(value), strict=True):
                result = number.value
                for earlier in (each for at, each in self.read if at == place):
                    earlier.hold()  # What was read before keeps its value.
                # No instruction. It keeps LLVM from loading far ahead, and from masked stores, which are slow on AMD.
                builder.get().fence("seq_cst", "singlethread")
                builder.get().store(result, _address(self.pointer, place), align=4)
