"""The user's own fitness functions. They load only from what the user passes, never from a run folder's say-so."""

import runpy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from evorobo.errors import InputError
from evorobo.jobs.experiment_file import Values
from evorobo.physics import Rollout
from evorobo.robot import Array
from evorobo.tasks import Measure
from evorobo.tasks.pace import FITNESS


@dataclass(frozen=True)
class UserFitness:
    label: str  # What the run folder remembers of it.
    function: Measure = field(compare=False)
    origin: object  # The function as it was given, or its file.

    def __call__(self, rollout: Rollout) -> Array:
        try:
            fitness = np.asarray(self.function(rollout), float)
        except Exception as error:
            raise InputError(f"the fitness {self.label} failed with {type(error).__name__}: {error}") from error
        if fitness.shape != (len(rollout),):
            raise InputError(
                f"the fitness {self.label} gave shape {fitness.shape} for {len(rollout)} episodes; give one number each"
            )
        return np.where(np.isfinite(fitness), fitness, np.nan)


def user_fitness(given: Any) -> UserFitness:
    """From a function, or from `FILE.py:NAME`."""
    if callable(given):
        return UserFitness(f"python:{getattr(given, '__name__', type(given).__name__)}", given, given)
    path, _, name = str(given).rpartition(":")
    if not (path.endswith(".py") and Path(path).is_file()):
        raise InputError(f"no fitness {given!r}; give FILE.py:FUNCTION, or one of: {', '.join(FITNESS)}")
    try:
        names = runpy.run_path(path)
    except Exception as error:
        raise InputError(f"cannot load {path}: {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        raise InputError(f"{path} defines no function {name!r}")
    return UserFitness(f"{Path(path).name}:{name}", names[name], Path(path).resolve())


def with_labels(values: Values, found: dict[str, Measure]) -> Values:
    """Loads each fitness that is not built in, at any depth, into `found`, and leaves its label in its place."""

    def labelled(key: str, value: Any) -> Any:
        if key == "fitness" and value is not None and not (isinstance(value, str) and value in FITNESS):
            fitness = user_fitness(value)
            if found.setdefault(fitness.label, fitness) != fitness:
                raise InputError(f"two different fitness functions are both called {fitness.label}; rename one")
            return fitness.label
        return with_labels(value, found) if isinstance(value, dict) else value

    return {key: labelled(key, value) for key, value in values.items()}
