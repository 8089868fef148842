"""The one error that users are meant to see."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Something the user gave is wrong. The message names the cause and the valid choices."""


class WorkerDiedError(InputError):
    def __str__(self) -> str:
        return "a worker died again and again on the same work; is memory short?"


def unknown(what: str, name: object, valid: Iterable[object]) -> InputError:
    return InputError(f"unknown {what} {name!r}; choose from: {', '.join(map(str, valid))}")


def choose(what: str, name: str, options: Mapping[str, T]) -> T:
    if name not in options:
        raise unknown(what, name, options)
    return options[name]
