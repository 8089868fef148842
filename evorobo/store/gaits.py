"""Gait lists: text files with a genome a line."""

import re
from pathlib import Path

import numpy as np

from evorobo.errors import InputError
from evorobo.search import Genomes
from evorobo.settings import read_text

COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # A spreadsheet's error, such as #DIV/0!, must not hide its row.


def gait_text(genomes: Genomes) -> str:
    return "".join(" ".join(map(repr, genome)) + "\n" for genome in genomes.tolist())


def read_gaits(path: Path, genes: int) -> Genomes:
    """Genes are separated by spaces, tabs, commas or semicolons. Comments, blank lines and a header row are skipped."""
    lines = enumerate((COMMENT.sub("", line) for line in read_text(path).splitlines()), 1)
    rows = [(number, words) for number, line in lines if (words := re.findall(r"""[^\s,;"'\[\]]+""", line))]
    if rows and not any(map(_is_number, rows[0][1])):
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
            if not (_is_number(word) and 0 <= float(word) <= 1):
                raise InputError(f"{path}, line {number}: a gene is a number from 0 to 1, got {word!r}")
    return np.array([words for _, words in rows], float)


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
