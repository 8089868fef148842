"""Tables of numbers in text files, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from evorobo.settings import read_text

COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # A spreadsheet's error, such as #DIV/0!, must not hide its row.


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Each line's number and words, split at spaces, tabs, commas or semicolons. Comments are skipped."""
    lines = enumerate((COMMENT.sub("", line) for line in read_text(path).splitlines()), 1)
    return [(number, words) for number, line in lines if (words := re.findall(r"""[^\s,;"'\[\]]+""", line))]


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def as_text(name: str) -> str:
    """A spreadsheet would take a name such as =A1 for a formula."""
    return name if name[0].isalnum() or name[0] == "_" else f"'{name}"


def csv_file(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(as_text, header), *rows])
    return text.getvalue().encode()
