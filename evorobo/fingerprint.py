"""A hash of a function or a class that has no file of its own, as in a notebook, with the values that it uses."""

import hashlib
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any


def fingerprint(thing: object) -> str:
    """The same in every process, for as long as the code and its values are."""
    modules = {getattr(each, "__module__", None) for each in (thing, getattr(thing, "func", thing))} | {"__main__"}
    digest, seen, waiting = hashlib.sha256(), {}, [thing]
    while waiting:
        each = waiting.pop()
        if each is None or isinstance(each, str | bytes | int | float | complex):
            digest.update(repr(each).encode())
        elif id(each) not in seen:
            seen[id(each)] = each  # Held, so that no other takes its id.
            waiting.extend(_parts(each, modules))
    return digest.hexdigest()


def _parts(thing: Any, modules: set[str | None]) -> Iterator[object]:
    """A library's function or class counts by its name alone."""
    thing = getattr(thing, "py_func", thing) if callable(thing) else thing  # What Numba compiles.
    match thing:
        case FunctionType() if thing.__module__ in modules:
            yield from (thing.__code__, thing.__defaults__, thing.__kwdefaults__)
            yield from (thing.__globals__.get(name) for name in _names(thing.__code__))
            for cell in thing.__closure__ or ():
                with suppress(ValueError):  # It is still empty.
                    yield cell.cell_contents
        case type() if thing.__module__ in modules:
            yield from (thing.__bases__, [each.default for each in getattr(thing, "model_fields", {}).values()])
            yield {name: each for name, each in vars(thing).items() if name[0] != "_" or inspect.isroutine(each)}
        case FunctionType() | type():
            yield thing.__qualname__
        case CodeType():
            yield from (thing.co_code, thing.co_consts, thing.co_names)
        case MethodType():
            yield from (thing.__func__, thing.__self__)
        case classmethod() | staticmethod():
            yield thing.__func__
        case property():
            yield thing.fget
        case partial():
            yield from (thing.func, thing.args, thing.keywords)
        case dict():
            yield from thing.items()
        case list() | tuple():
            yield from thing
        case set() | frozenset():
            yield from sorted(map(repr, thing))
        case _ if type(thing).__module__ == "numpy" and hasattr(thing, "tolist"):
            yield hashlib.sha256(thing.tobytes()).digest() if thing.dtype != object else thing.tolist()
        case _ if type(thing).__module__ in modules or type(thing).__module__.startswith("evorobo."):
            fields = getattr(thing, "__dataclass_fields__", None) or getattr(thing, "__dict__", ())
            yield from (type(thing), [getattr(thing, name, None) for name in fields])


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()
