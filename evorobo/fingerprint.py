"""Tells when a function or a class of the user's has changed, or any of the user's code and values that it uses."""

import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

LIBRARIES = sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")


def fingerprint(thing: object, file: bytes = b"") -> str:
    """A hash of its file, the version of Python, and a hash of its code, which holds only within that version."""
    return f"{hashlib.sha256(file).hexdigest()} {sys.implementation.cache_tag} {_hash(thing)}"


def differ(old: str, new: str, anywhere_in_file: bool) -> bool:
    """Format 1 has only the hash of the file."""
    (old_file, *old_code), (new_file, *new_code) = old.split(), new.split()
    if old_code[:1] != new_code[:1]:
        return old_file != new_file
    return old_code != new_code or (anywhere_in_file and old_file != new_file)


def _is_users(name: str, module: object) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__") or LIBRARIES[0]
    return not (file.startswith(LIBRARIES) or "-packages" in file or name.partition(".")[0] == "evorobo")


def _hash(thing: object) -> str:
    modules = {getattr(each, "__module__", None) for each in (thing, getattr(thing, "func", thing))} | {"__main__"}
    modules |= {name for name, module in sys.modules.copy().items() if _is_users(name, module)}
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
        case ModuleType() if thing.__name__ in modules:
            yield {name: each for name, each in vars(thing).items() if not name.startswith("__")}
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
