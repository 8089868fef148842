"""Gait lists: text files with a genome a line."""

from pathlib import Path

import numpy as np

from evorobo.errors import InputError
from evorobo.search import Genomes
from evorobo.store.tables import is_number, read_rows


def gait_text(genomes: Genomes) -> str:
    return "".join(" ".join(map(repr, genome)) + "\n" for genome in genomes.tolist())


def read_gaits(path: Path, genes: int) -> Genomes:
    """A header row is skipped."""
    rows = read_rows(path)
    if rows and not any(map(is_number, rows[0][1])):
        del rows[0]
    if not rows:
        raise InputError(f"{path} holds no gait; write {genes} genes a line")
    for number, words in rows:
        if len(words) != genes:
            raise InputError(
                f"{path}, line {number}: found {len(words)} values, but a gait of this robot has {genes} genes "
                "(write decimals with a point)"
            )
        for word in words:
            if not (is_number(word) and 0 <= float(word) <= 1):
                raise InputError(f"{path}, line {number}: a gene is a number from 0 to 1, got {word!r}")
    return np.array([words for _, words in rows], float)
