"""Tracing: a Python function runs once, and what it loads, stores, repeats and decides is written down as a program.

A kernel's loops and branches are written with `for`, as in `for i in each(count)` and `for _ in when(mask)`. If the
count or the condition is known, these are Python's own, and leave no trace. If not, the body runs once and becomes a
loop or a branch of the program. So the same function serves any robot, or is specialised to one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from evorobo.simd.values import Index, Lanes, Mask, Value, Whole, among

Statements = list["Statement"]
_open: ContextVar[Statements] = ContextVar("open")


@dataclass(eq=False)
class Memory:
    """Rows of `slots` numbers. Its subclasses say where they lie."""

    slots: int = field(default=1, kw_only=True)
    is_temporary: bool = field(default=False, kw_only=True)  # If so, the kernel reads only what it has written.


Column = tuple[Memory, int]  # One slot of all rows.


class Cell(NamedTuple):
    memory: Memory
    row: Whole | Lanes  # Each lane may read a row of its own.
    slot: int = 0

    @property
    def column(self) -> Column:
        return self.memory, self.slot

    def may_be(self, row: Whole | Lanes) -> bool:
        mine, its = among(self.row), among(row)
        return mine is None or its is None or not mine.isdisjoint(its)


@dataclass(eq=False)
class Statement:
    @property
    def values(self) -> tuple[Any, ...]:
        """Those that it needs."""
        raise NotImplementedError

    @cached_property
    def writes(self) -> list[Cell]:
        return []


@dataclass(eq=False)
class Load(Statement):
    value: Value
    cell: Cell

    @property
    def values(self) -> tuple[Any, ...]:
        return (self.cell.row,)


@dataclass(eq=False)
class Store(Statement):
    """Without a cell, it only says that now is the time to work the value out."""

    value: Value | int
    cell: Cell | None

    @property
    def values(self) -> tuple[Any, ...]:
        return (self.value, self.cell.row) if self.cell else ()

    @cached_property
    def writes(self) -> list[Cell]:
        return [self.cell] if self.cell else []


@dataclass(eq=False)
class Call(Statement):
    """Of a compiled function, by its address. It may read and write all of each memory among its arguments."""

    address: Index
    arguments: tuple[Whole | Memory, ...]

    @property
    def values(self) -> tuple[Any, ...]:
        return self.arguments

    @cached_property
    def writes(self) -> list[Cell]:
        memories = [each for each in self.arguments if isinstance(each, Memory)]
        return [Cell(memory, Index("anywhere"), slot) for memory in memories for slot in range(memory.slots)]


@dataclass(eq=False)
class Compound(Statement):
    bodies: list[Statements]

    @cached_property
    def writes(self) -> list[Cell]:
        return list({cell: None for body in self.bodies for statement in body for cell in statement.writes})


@dataclass(eq=False)
class Branch(Compound):
    """The first body runs if the condition holds, and else the second."""

    condition: Index
    is_rare: bool

    @property
    def values(self) -> tuple[Any, ...]:
        return (self.condition,)


@dataclass(eq=False)
class Loop(Compound):
    counter: Index
    start: Whole
    stop: Whole

    @property
    def values(self) -> tuple[Any, ...]:
        return self.start, self.stop


def flattened(body: Statements, within: Statement | None = None) -> Iterator[tuple[Statement, Statement | None]]:
    """Each statement, with the loop or branch that it is in."""
    for statement in body:
        yield statement, within
        for inner in statement.bodies if isinstance(statement, Compound) else ():
            yield from flattened(inner, statement)


def trace(function: Callable[[], object]) -> Statements:
    with _writing_to([]) as program:
        function()
    return program


@contextmanager
def _writing_to(body: Statements) -> Iterator[Statements]:
    token = _open.set(body)
    yield body
    _open.reset(token)


def record(statement: Statement) -> None:
    _open.get().append(statement)


def load(kind: Any, cell: Cell) -> Any:
    record(Load(value := kind("load"), cell))
    return value


def store(cell: Cell, value: Value | int) -> None:
    record(Store(value, cell))


def span(stop: Whole, start: Whole = 0) -> Iterator[Whole]:
    """A loop of the program, even if its bounds are known. That keeps the code small."""
    if isinstance(count := stop - start, int) and count < 2:
        yield from [start] * count
        return
    record(loop := Loop([[]], Index("counter"), start, stop))
    with _writing_to(loop.bodies[0]):
        yield loop.counter


def each(stop: Whole, start: Whole = 0) -> Iterator[Whole]:
    """A loop that is unrolled if its length is known."""
    count = stop - start
    return (start + n for n in range(count)) if isinstance(count, int) else span(stop, start)


def either(condition: Mask | Whole, is_rare: bool = False) -> Iterator[bool]:
    """Gives True where the condition holds, and False where it does not. A mask holds if it does in any lane."""
    condition = condition.any() if isinstance(condition, Mask) else condition
    if isinstance(condition, int):
        yield bool(condition)
        return
    record(branch := Branch([[], []], condition, is_rare))
    for body, holds in zip(branch.bodies, (True, False), strict=True):
        with _writing_to(body):
            yield holds


def when(condition: Mask | Whole, is_rare: bool = False) -> Iterator[bool]:
    return filter(None, either(condition, is_rare))


def cases(number: Whole, count: int, first: int = 0) -> Iterator[int]:
    """Gives a number below `count` as a known one, with a branch for each value."""
    for is_first in either(number < first + 1 if first < count - 1 else 1):
        yield from [first] if is_first else cases(number, count, first + 1)
