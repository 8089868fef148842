"""Named numbers in memory. A `Row` subclass lists its fields as annotations, and each field is of one of three parts.

- `Given` fields are settings, which a kernel only reads.
- `Kept` fields are the state, which lasts from one call to the next.
- All others are temporary. One stage writes them for a later one, and they reach memory only if they must.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evorobo.simd.memory import Numbers
from evorobo.simd.program import Cell, load, span, store
from evorobo.simd.values import Lanes, Whole, among

T = TypeVar("T")
R = TypeVar("R", bound="Row")
GIVEN, KEPT, TEMPORARY = PARTS = "given", "kept", "temporary"
Given = Annotated[T, GIVEN]
Kept = Annotated[T, KEPT]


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


def read(kind: type[T], numbers: Numbers, first: int) -> T:
    """The vector or matrix that starts at this place."""
    value: T = _assemble(kind, (numbers[first + n] for n in range(_count(kind))))
    return value


def write(numbers: Numbers, first: int, value: Any) -> None:
    for n, number in enumerate(_flatten(value), first):
        numbers[n] = number


class Row:
    fields: ClassVar[dict[str, tuple[type, str, range]]]  # Each one's type, part and slots.
    slots: ClassVar[dict[str, int]]  # Of each part.

    def __init_subclass__(cls) -> None:
        cls.fields, cls.slots = {}, dict.fromkeys(PARTS, 0)
        for name, hint in get_type_hints(cls, include_extras=True).items():
            if name not in Row.__annotations__:
                kind, part = get_args(hint) if get_origin(hint) is Annotated else (hint, TEMPORARY)
                cls.fields[name] = kind, part, range(cls.slots[part], cls.slots[part] + _count(kind))
                cls.slots[part] += _count(kind)

    @classmethod
    def laid_out(cls, part: str, shape: tuple[int, ...], fields: Mapping[str, ArrayLike]) -> NDArray[np.float32]:
        """As (*shape, slot). Each field broadcasts to the shape, with one more axis if it has several numbers."""
        values = np.zeros((*shape, cls.slots[part]), np.float32)
        for name, (_, its_part, slots) in cls.fields.items():
            if its_part == part and name in fields:
                values[..., slots.start if len(slots) == 1 else cls.place(name)] = fields[name]
        return values

    @classmethod
    def place(cls, name: str) -> slice:
        """Within its part."""
        return slice(cls.fields[name][2].start, cls.fields[name][2].stop)

    def __init__(self, rows: "Rows[Any]", index: Whole) -> None:
        vars(self).update(rows=rows, index=index)

    if not TYPE_CHECKING:  # Hidden, so that a type checker still catches a misspelt field.

        def __getattr__(self, name: str) -> Any:
            kind, part, slots = self.fields[name]
            return _assemble(kind, (self.rows.read(part, self.index, slot) for slot in slots))

        def __setattr__(self, name: str, value: Any) -> None:
            _, part, slots = self.fields[name]
            assert part != GIVEN
            for slot, number in zip(slots, _flatten(value), strict=True):
                store(Cell(getattr(self.rows, part).memory, self.index, slot), number)


@dataclass(frozen=True)
class Rows(Generic[R]):
    kind: type[R]
    given: Numbers
    kept: Numbers
    temporary: Numbers
    start: Numbers  # What `kept` is when an episode begins.
    constants: bytes = b""  # The given part as float32, with NaN for each value that the kernel is not specialised to.

    def __getitem__(self, index: Whole) -> R:
        return self.kind(self, index)

    def read(self, part: str, index: Whole, slot: int) -> Lanes:
        if part == GIVEN and self.constants:
            column, rows = np.frombuffer(self.constants, np.float32)[slot :: self.kind.slots[GIVEN]], among(index)
            values = column if rows is None else column[list(rows)]
            if (values == values[0]).all():
                return Lanes.of(float(values[0]))
        value: Lanes = load(Lanes, Cell(getattr(self, part).memory, index, slot))
        return value

    def restart(self) -> None:
        for row in span(self.start.count):
            for slot in range(self.kind.slots[KEPT]):
                store(Cell(self.kept.memory, row, slot), self.read("start", row, slot))
