"""Keeps values out of memory where it can. Stages of a kernel talk through rows in memory, and most of that talk goes.

A load of what was just stored becomes that value, which may fold more arithmetic. Then all that no result needs is
dropped, stores to temporary memory included.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from evorobo.simd.program import (
    Branch,
    Call,
    Cell,
    Column,
    Compound,
    Load,
    Loop,
    Statement,
    Statements,
    Store,
    flattened,
)
from evorobo.simd.values import Value, apply, is_known

Held = dict[Column, dict[Any, Any]]  # What each row is known to hold.


def simplified(program: Statements) -> Statements:
    for _ in range(2):  # The second round uses the cells that the first found to be constant.
        program = _Forwarding(program).rewritten(program, {})
    needed = _needed(program)
    return _pruned(program, needed, _usually_needed(program, needed))


def _writers(program: Statements) -> dict[Column, list[tuple[Cell, Statement]]]:
    found = defaultdict(list)
    for statement, _ in flattened(program):
        for cell in () if isinstance(statement, Compound) else statement.writes:
            found[cell.column].append((cell, statement))
    return found


class _Forwarding:
    def __init__(self, program: Statements) -> None:
        self.writers = _writers(program)
        self.new: dict[Value, Any] = {}
        self.alike: dict[tuple[Any, ...], Value] = {}

    def value(self, old: Any) -> Any:
        """Equal expressions become one."""
        if not isinstance(old, Value) or is_known(old):
            return old
        if old not in self.new:
            arguments = [self.value(each) for each in old.arguments]
            new = apply(type(old), old.op, *arguments) if any(isinstance(a, Value) for a in old.arguments) else old
            if not is_known(new) and new.arguments:
                new = self.alike.setdefault((type(new), new.op, *new.arguments), new)
            self.new[old] = new
        return self.new[old]

    def _constant(self, cell: Cell) -> Any:
        """What a temporary cell holds, if nothing else is ever stored there."""
        writers = [each for written, each in self.writers[cell.column] if written.may_be(cell.row)]
        values = {each.value if isinstance(each, Store) else Value("unknown") for each in writers}
        return values.pop() if cell.memory.is_temporary and len(values) == 1 and is_known(*values) else None

    def rewritten(self, body: Statements, held: Held) -> Statements:
        result: Statements = []
        unread: dict[Cell, Store] = {}
        for statement in body:
            match statement:
                case Load(old, cell):
                    cell = cell._replace(row=self.value(cell.row))
                    rows = held.setdefault(cell.column, {})
                    if rows.get(cell.row) is None:
                        rows[cell.row] = self._constant(cell)
                    if rows[cell.row] is None:
                        rows[cell.row] = type(old)("load")
                        result.append(Load(rows[cell.row], cell))
                        unread = {at: each for at, each in unread.items() if at.column != cell.column}
                    self.new[old] = rows[cell.row]
                case Store(value, None):
                    result.append(Store(self.value(value), None))
                case Store(value, Cell() as cell):
                    cell, value = cell._replace(row=self.value(cell.row)), self.value(value)
                    if held.get(cell.column, {}).get(cell.row) is not value:
                        if cell in unread:
                            result.remove(unread[cell])
                        _forget(held, [cell])
                        held.setdefault(cell.column, {})[cell.row] = value
                        unread[cell] = Store(value, cell)
                        result.append(unread[cell])
                case _:
                    result += self._compound(statement, held)
                    unread = {}
        return result

    def _compound(self, statement: Statement, held: Held) -> Statements:
        if isinstance(statement, Branch) and isinstance(condition := self.value(statement.condition), int):
            return self.rewritten(statement.bodies[not condition], held)
        if isinstance(statement, Loop):
            _forget(held, statement.writes)
        inner = statement.bodies if isinstance(statement, Compound) else []
        bodies = [self.rewritten(body, {column: dict(rows) for column, rows in held.items()}) for body in inner]
        values, new = [self.value(each) for each in statement.values], statement
        match statement:
            case Branch():
                new = Branch(bodies, values[0], statement.is_rare)
            case Loop():
                new = Loop(bodies, statement.counter, *values)
            case Call():
                new = Call(statement.address, tuple(values))
        _forget(held, new.writes)
        return [new]


def _forget(held: Held, cells: list[Cell]) -> None:
    for cell in cells:
        if rows := held.get(cell.column):
            held[cell.column] = {row: value for row, value in rows.items() if not cell.may_be(row)}


def _needed(program: Statements) -> set[Any]:
    """The statements and values on which a result depends."""
    within, writers = dict(flattened(program)), _writers(program)
    loads = {each.value: each for each in within if isinstance(each, Load)}
    due: list[Any] = [each for each in within if isinstance(each, Call)]
    due += [each for each in within if isinstance(each, Store) and each.cell and not each.cell.memory.is_temporary]
    needed: set[Any] = set()
    while due:
        if not isinstance(item := due.pop(), Value | Statement) or item in needed:
            continue
        needed.add(item)
        if isinstance(item, Value):
            due += [*item.arguments, loads.get(item)]
            continue
        due += [*item.values, within[item]]
        for read in [item.cell] if isinstance(item, Load) else item.writes if isinstance(item, Call) else ():
            due += [writer for cell, writer in writers[read.column] if cell.may_be(read.row)]
    return needed


def _usually_needed(body: Statements, needed: set[Any]) -> set[Value]:
    """The values that are needed outside rare branches. Those work the others out for themselves."""
    found: set[Value] = set()
    due: list[Any] = list(body)
    while due:
        if isinstance(item := due.pop(), Statement) and item in needed:
            bodies = item.bodies[isinstance(item, Branch) and item.is_rare :] if isinstance(item, Compound) else []
            due += [*item.values, *(statement for inner in bodies for statement in inner)]
        elif isinstance(item, Value) and item not in found:
            found.add(item)
            due += item.arguments
    return found


def _pruned(body: Statements, needed: set[Any], usual: set[Value]) -> Statements:
    """A store that goes still marks its place, as the order of the stages keeps few values alive at once."""
    result: Statements = []
    for statement in body:
        if isinstance(statement, Compound) and statement in needed:
            result.append(replace(statement, bodies=[_pruned(inner, needed, usual) for inner in statement.bodies]))
        elif statement in needed:
            result.append(statement)
        elif isinstance(statement, Store) and statement.value in usual:
            result.append(Store(statement.value, None))
    return result
