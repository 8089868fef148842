"""Repertoires in other programs' formats: a line of numbers for each elite."""

from pathlib import Path
from typing import Literal

import numpy as np

from evorobo.errors import InputError
from evorobo.search import Elites
from evorobo.store.tables import csv_file, read_numbers

Layout = Literal["ite", "pymap-elites"]
MAX_ELITES = 1_000_000


def read_repertoire(path: Path, layout: Layout, genes: int, dimensions: int) -> Elites:
    """`ite` has descriptors, distance and genes. `pymap-elites` has its distance first, then perhaps a centroid."""
    widths = [1 + n * dimensions + genes for n in ((1,) if layout == "ite" else (1, 2))]
    what = f"an elite of this robot in the format {layout} has {' or '.join(map(str, widths))}"
    lines, rows = read_numbers(path, widths, what, MAX_ELITES)
    where = dimensions if layout == "ite" else 0
    distances, others = rows[:, where], np.delete(rows, where, axis=1)[:, -genes - dimensions :]
    if len(wrong := np.argwhere((others < 0) | (others > 1))):
        row, column = wrong[0]
        other = "pymap-elites" if layout == "ite" else "ite"
        raise InputError(
            f"{path}, line {lines[row]}: a {'descriptor' if column < dimensions else 'gene'} lies between 0 and 1, "
            f"but one is {others[row, column]:g}; is the format {other}?"
        )
    return Elites(others[:, dimensions:], distances, others[:, :dimensions])


def ite_file(elites: Elites) -> bytes:
    groups = zip(elites.descriptors, elites.fitness[:, None], elites.genomes, strict=True)
    return "".join("    ".join(" ".join(map(str, group)) for group in elite) + "\n" for elite in groups).encode()


def elites_csv(elites: Elites) -> bytes:
    genomes, fitness, descriptors = elites
    columns = [
        f"{name}_{n}" for name, part in (("descriptor", descriptors), ("gene", genomes)) for n in range(part.shape[1])
    ]
    return csv_file(
        ["number", "fitness", *columns], ([n, fitness[n], *descriptors[n], *genomes[n]] for n in range(len(fitness)))
    )
