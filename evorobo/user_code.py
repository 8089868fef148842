"""The user's own functions and classes. They load only from what the user passes, never from a run folder's say-so."""

import re
import runpy
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evorobo.errors import InputError
from evorobo.fingerprint import fingerprint

IN_A_FILE = re.compile(r".*\.py:\w+")


def is_label(name: object) -> bool:
    """A label is what a run remembers of a function or a class of the user's."""
    return isinstance(name, str) and (name.startswith("python:") or bool(IN_A_FILE.fullmatch(name)))


@contextmanager
def _named(key: str, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise InputError(f"the {key} {name} failed with {type(error).__name__}: {error}") from error


def blaming(key: str, name: str) -> AbstractContextManager[None]:
    """A fault in the user's part gets a message that names it. One in a built-in part keeps its traceback."""
    return _named(key, name) if is_label(name) else nullcontext()


@dataclass(frozen=True)
class UserFunction:
    key: str = field(compare=False)  # The setting that it was given as.
    label: str
    function: Callable[..., Any] = field(compare=False)
    origin: object = None  # The function as it was given, or its file.
    fingerprint: str = field(default="", compare=False)  # Changes when the code does.

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        with _named(self.key, self.label):
            return self.function(*arguments, **options)

    def require(self, made: object, *names: str) -> None:
        if missing := [name for name in names if not hasattr(made, name)]:
            raise InputError(f"the {self.key} {self.label} lacks {', '.join(missing)}")


class UserCode(dict[str, UserFunction]):
    """All that the user has passed, by label."""

    def find(self, key: str, name: str, also: Sequence[str] = ()) -> UserFunction:
        label = Path(name).name
        if label not in self:
            how = "in Python, as code=..." if label.startswith("python:") else f"as --code {label}"
            how += f", and likewise {', '.join(also)}" * bool(also)
            raise InputError(f"this run has a {key} of its own, {label}; if you trust it, pass it again {how}")
        return replace(self[label], key=key)

    @property
    def options(self) -> str:
        """To pass them again on the command line."""
        return "".join(f" --code {label}" for label in self if not label.startswith("python:"))

    def require(self, labels: Iterable[str]) -> None:
        """Names all that are missing at once."""
        if missing := [label for label in dict.fromkeys(labels) if label not in self]:
            self.find("part", missing[0], also=missing[1:])

    def adopt(self, other: "UserCode") -> None:
        """Those of its parts that have no namesake here."""
        self.update(other | self)

    def labelled(self, value: Any, key: str = "code") -> Any:
        """Loads each function or class in a setting, at any depth, and leaves its label in its place."""
        if isinstance(value, dict) and key != "choices":
            return {name: self.labelled(each, key if name == "kind" else name) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.labelled(each, key) for each in value]
        if callable(value) or (isinstance(value, str) and IN_A_FILE.fullmatch(value)):
            return self.load(key.rpartition(".")[2], value)
        return value

    def load(self, key: str, given: object) -> str:
        """From a function or a class, or from `FILE.py:NAME`. Returns its label."""
        function = _of_object(key, given) if callable(given) else _of_file(key, str(given))
        if self.setdefault(function.label, function) != function:
            raise InputError(f"two different {key} functions are both called {function.label}; rename one")
        return function.label


def _of_object(key: str, given: Callable[..., Any]) -> UserFunction:
    name = getattr(given, "__name__", type(given).__name__)
    return UserFunction(key, f"python:{name}", given, given, fingerprint(given))


def _of_file(key: str, given: str) -> UserFunction:
    file, _, name = given.rpartition(":")
    path = Path(file)
    if path.suffix != ".py" or not path.is_file():
        cause = f", as there is no file {path.resolve()}" if path.suffix == ".py" else ""
        raise InputError(f"no {key} {given!r}{cause}; give FILE.py:NAME")
    if str(path.resolve().parent) not in sys.path:
        sys.path.append(str(path.resolve().parent))  # As a script can, it imports the files beside it.
    try:
        names = runpy.run_path(file)
        for model in filter(lambda each: getattr(each, "__pydantic_complete__", True) is False, names.values()):
            model.model_rebuild(_types_namespace=names, raise_errors=False)  # It names a class from further down.
    except Exception as error:
        raise InputError(f"cannot load {file}: {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        raise InputError(f"{file} defines no function or class {name!r}")
    digest = fingerprint(names[name], path.read_bytes())
    return UserFunction(key, f"{path.name}:{name}", names[name], path.resolve(), digest)
