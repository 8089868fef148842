"""The user's own functions. They load only from what the user passes, never from a run folder's say-so."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from evorobo.errors import InputError
from evorobo.jobs.experiment_file import CODE_KEYS, Values
from evorobo.physics import Rollout
from evorobo.robot import Array
from evorobo.tasks.pace import FITNESS


@dataclass(frozen=True)
class UserFunction:
    key: str  # The setting that it was given as.
    label: str  # What the run folder remembers of it.
    function: Callable[..., Any] = field(compare=False)
    origin: object  # The function as it was given, or its file.

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self.function(*arguments)
        except Exception as error:
            raise InputError(f"the {self.key} {self.label} failed with {type(error).__name__}: {error}") from error


@dataclass(frozen=True)
class UserFitness:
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
        built_in = f", or one of: {', '.join(FITNESS)}" if key == "fitness" else ""
        raise InputError(f"no {key} {given!r}; give FILE.py:FUNCTION{built_in}")
    try:
        names = runpy.run_path(path)
    except Exception as error:
        raise InputError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        raise InputError(f"{path} defines no function {name!r}")
    return UserFunction(key, f"{Path(path).name}:{name}", names[name], Path(path).resolve())


def with_labels(values: Values, found: dict[str, UserFunction]) -> Values:
    """Loads each function that is not built in, at any depth, into `found`, and leaves its label in its place."""

    def labelled(key: str, value: Any) -> Any:
        if (
            key in CODE_KEYS
            and value is not None
            and not (key == "fitness" and isinstance(value, str) and value in FITNESS)
        ):
            function = user_function(key, value)
            if found.setdefault(function.label, function) != function:
                raise InputError(f"two different {key} functions are both called {function.label}; rename one")
            return function.label
        return with_labels(value, found) if isinstance(value, dict) else value

    return {key: labelled(key, value) for key, value in values.items()}
