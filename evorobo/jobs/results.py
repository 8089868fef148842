"""Finished runs, as Python objects."""

import base64
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from evorobo.errors import InputError
from evorobo.robot import Array, Robot, load_robot
from evorobo.robot.files import ROBOT
from evorobo.search import Elites, Genomes
from evorobo.store import SUMMARY, RunFolder, Summary

ELITES, METRICS, TRIALS = "repertoire.npz", "metrics.csv", "trials.csv"


@dataclass(frozen=True)
class Picture:
    """A figure or an animation on disk, which shows itself in a notebook."""

    path: Path

    def _repr_html_(self) -> str:
        return (
            f'<img src="data:image/{self.path.suffix[1:]};base64,{base64.b64encode(self.path.read_bytes()).decode()}">'
        )


@dataclass(frozen=True)
class Result:
    folder: Path

    def __fspath__(self) -> str:
        return str(self.folder)

    @cached_property
    def summary(self) -> Summary:
        return dict(RunFolder(self.folder).read_json(SUMMARY))

    @property
    def figures(self) -> dict[str, Picture]:
        """By name, such as "map", or "recovery/walk" for one in an inner run."""
        paths = sorted(path for pattern in ("*.png", "*.gif") for path in self.folder.rglob(pattern))
        return {path.relative_to(self.folder).with_suffix("").as_posix(): Picture(path) for path in paths}

    def table(self, name: str) -> dict[str, Array]:
        """One of its CSV files, as columns of numbers."""
        try:
            rows = np.genfromtxt(self.folder / name, delimiter=",", names=True, ndmin=1, encoding="utf-8")
        except (OSError, ValueError, IndexError):
            raise InputError(f"{self.folder / name} is missing or damaged") from None
        return {column: rows[column] for column in rows.dtype.names or ()}


@dataclass(frozen=True)
class ShardResult(Result):
    """Of a study that other shards are still working on."""

    progress: Summary

    @cached_property
    def summary(self) -> Summary:
        return self.progress


class RepertoireResult(Result):
    """Gaits are numbered from the fastest."""

    @cached_property
    def robot(self) -> Robot:
        return load_robot(self.folder / ROBOT)

    @cached_property
    def elites(self) -> Elites:
        return Elites(**RunFolder(self.folder).read_arrays(ELITES, Elites._fields))

    @property
    def genomes(self) -> Genomes:
        return self.elites.genomes

    @property
    def distances(self) -> Array:
        return self.elites.fitness

    @property
    def descriptors(self) -> Array:
        return self.elites.descriptors

    @property
    def metrics(self) -> dict[str, Array]:
        """Columns with a row for each batch, or in a long run for some."""
        return self.table(METRICS)


class SearchResult(Result):
    @cached_property
    def elites(self) -> Elites:
        """Genomes, fitness and descriptors, fittest first."""
        return Elites(**RunFolder(self.folder).read_arrays(ELITES, Elites._fields))

    @property
    def metrics(self) -> dict[str, Array]:
        return self.table(METRICS)


class RecoveryResult(Result):
    @property
    def genome(self) -> Genomes:
        return np.array(self.summary["genome"])

    @property
    def trials(self) -> dict[str, Array]:
        """Columns with a row for each trial."""
        return self.table(TRIALS)
