"""The user's own functions. They load only from what the user passes, never from a run folder's say-so."""

import hashlib
import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evorobo.errors import InputError, unknown
from evorobo.jobs.experiment_file import CODE, Values
from evorobo.physics import Rollout
from evorobo.robot import Array
from evorobo.tasks import Measure
from evorobo.tasks.pace import FITNESS


@dataclass(frozen=True)
class UserFunction:
    key: str = field(compare=False)  # The setting that it was given as.
    label: str  # What the run folder remembers of it.
    function: Callable[..., Any] = field(compare=False)
    origin: object  # The function as it was given, or its file.

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self.function(*arguments, **options)
        except Exception as error:
            raise InputError(f"the {self.key} {self.label} failed with {type(error).__name__}: {error}") from error

    def require(self, made: object, *names: str) -> None:
        if missing := [name for name in names if not hasattr(made, name)]:
            raise InputError(f"the {self.key} {self.label} lacks {', '.join(missing)}")

    def checked(self, what: str, given: Any, counts: NDArray[np.bool_]) -> Array:
        """A row for each episode. Only the rows that count must be sound. A fitness of -inf voids its episode."""
        try:
            values = np.array(given, float)
        except (TypeError, ValueError):
            values = np.zeros(())
        if values.shape[:1] != counts.shape or values.ndim > (1 if what == "fitness" else 2) or not values.size:
            wanted = "one number" if what == "fitness" else "a row of numbers"
            raise InputError(
                f"{self.label} gave a {what} of shape {values.shape} for {len(counts)} episodes; give {wanted} each"
            )
        if np.isnan(values[counts]).any() or (values[counts] == np.inf).any():
            raise InputError(
                f"{self.label} gave a {what} that is NaN or infinite; to void an episode, give a fitness of -inf"
            )
        if what.startswith("descriptor") and not ((values[counts] > -1e-6) & (values[counts] < 1 + 1e-6)).all():
            raise InputError(f"{self.label} gave a {what} outside 0 to 1; scale or clip it")
        return np.where(values == -np.inf, np.nan, values) if what == "fitness" else values.reshape(len(counts), -1)


@dataclass(frozen=True)
class UserMeasure:
    """A fitness or a descriptor of a search."""

    what: str
    function: UserFunction

    def __call__(self, rollout: Rollout) -> Array:
        return self.function.checked(self.what, self.function(rollout), ~rollout.blown_up)


@dataclass(frozen=True)
class UserFitness:
    """That of an evolution, in which NaN voids an episode."""

    function: UserFunction

    def __call__(self, rollout: Rollout) -> Array:
        fitness = np.asarray(self.function(rollout))
        if fitness.shape != (len(rollout),) or fitness.dtype.kind not in "biuf":
            raise InputError(
                f"the fitness {self.function.label} gave shape {fitness.shape} for {len(rollout)} episodes; "
                "give one number each"
            )
        return np.where(np.isfinite(fitness), fitness.astype(float), np.nan)


def user_function(key: str, given: Any) -> UserFunction:
    """From a function, or from `FILE.py:NAME`."""
    if callable(given):
        return UserFunction(key, f"python:{getattr(given, '__name__', type(given).__name__)}", given, given)
    path, _, name = str(given).rpartition(":")
    if not (path.endswith(".py") and Path(path).is_file()):
        others = f", or one of: {', '.join(FITNESS)}" if key == "fitness" else ""
        cause = f", as there is no file {Path(path).resolve()}" if path.endswith(".py") else ""
        raise InputError(f"no {key} {given!r}{cause}; give FILE.py:FUNCTION{others}")
    try:
        names = runpy.run_path(path)
    except Exception as error:
        raise InputError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        raise InputError(f"{path} defines no function {name!r}")
    return UserFunction(key, f"{Path(path).name}:{name}", names[name], Path(path).resolve())


def fingerprints(functions: Mapping[str, UserFunction]) -> dict[str, str]:
    """Of the files that they came from."""
    files = {label: each.origin for label, each in functions.items() if isinstance(each.origin, Path)}
    return {label: hashlib.sha256(path.read_bytes()).hexdigest() for label, path in files.items()}


def built_in(key: str, name: str, known: Mapping[str, Measure]) -> Measure:
    """The message for an unknown name also says how to give one's own."""
    if name not in known:
        raise unknown(key, name, [*known, "FILE.py:FUNCTION"])
    return known[name]


def with_labels(values: Values, found: dict[str, UserFunction]) -> Values:
    """Loads each function that is not built in, at any depth, into `found`, and leaves its label in its place."""

    def labelled(key: str, value: Any) -> Any:
        if callable(value) or (isinstance(value, str) and CODE.fullmatch(value)):
            function = user_function(key.rpartition(".")[2], value)
            if found.setdefault(function.label, function) != function:
                raise InputError(f"two different {key} functions are both called {function.label}; rename one")
            return function.label
        if isinstance(value, list):
            return [labelled(key, each) for each in value]
        return with_labels(value, found) if isinstance(value, dict) and key != "choices" else value

    return {key: labelled(key, value) for key, value in values.items()}
