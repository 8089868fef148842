"""Tables of numbers in text files, as people and spreadsheets save them."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np

from evorobo.errors import InputError
from evorobo.robot import Array
from evorobo.settings import read_text

COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # A spreadsheet's error, such as #DIV/0!, must not hide its row.


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """With their numbers, and without their comments."""
    return enumerate((COMMENT.sub("", line) for line in read_text(path).splitlines()), 1)


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Each line's number and words, split at spaces, tabs, commas or semicolons."""
    return [(number, words) for number, line in _lines(path) if (words := re.findall(r"""[^\s,;"'\[\]]+""", line))]


def read_numbers(path: Path, widths: Sequence[int], what: str, most: int) -> tuple[list[int], Array]:
    """The lines' numbers, and their rows, which all have one of these widths. A title and a header are skipped."""
    rows = list(
        dropwhile(
            lambda row: not is_number(row[1][0]) and len(row[1]) >= 2 * sum(map(is_number, row[1])), read_rows(path)
        )
    )
    if not 0 < len(rows) <= most:
        raise InputError(f"{path} holds {len(rows):,} rows of numbers; it needs from 1 to {most:,}, and {what}")
    for line, words in rows:
        if len(words) not in widths or len(words) != len(rows[0][1]):
            raise InputError(
                f"{path}, line {line}: found {len(words)} values, but {what} (write decimals with a point)"
            )
        if wrong := [word for word in words if not (is_number(word) and math.isfinite(float(word)))]:
            raise InputError(f"{path}, line {line}: expected a number, got {wrong[0]!r}")
    return [line for line, _ in rows], np.array([words for _, words in rows], float)


def read_cells(path: Path, *headings: str) -> list[tuple[int, list[str]]]:
    """The same from the first line with these headings on. Its separator holds for all rows, so cells may be empty."""
    table = dropwhile(lambda each: not all(word in each[1].lower() for word in headings), _lines(path))
    lines = [(n, line) for n, line in table if line.strip(" \t,;")]
    separator = max(",;\t ", key=lambda each: (each != " " and lines[0][1].count(each), each == " ")) if lines else ","
    cells = (next(csv.reader([line.rstrip(" ")], delimiter=separator, skipinitialspace=True)) for _, line in lines)
    # Where commas do not part the cells, they can only be decimal.
    return [
        (n, [cell.strip() if separator == "," else cell.strip().replace(",", ".") for cell in row])
        for (n, _), row in zip(lines, cells, strict=True)
    ]


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def as_text(name: str) -> str:
    """A spreadsheet would take a name such as =A1 for a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) and not is_number(name) else name


def csv_file(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in [header, *rows]
    )
    return text.getvalue().encode()


def csv_rows(text: str) -> list[dict[str, Any]]:
    """What `csv_file` wrote. An empty cell is None."""
    return [{key: _cell(word) for key, word in row.items()} for row in csv.DictReader(io.StringIO(text))]


def _cell(word: str | None) -> str | float | None:
    if not word or not is_number(word):
        return word or None
    return int(word) if word.isdecimal() else float(word)
