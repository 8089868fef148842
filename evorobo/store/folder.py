"""A run folder. Every file is replaced atomically, so a kill leaves either the old one or the new one."""

import csv
import io
import itertools
import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evorobo.errors import InputError
from evorobo.settings import read_text

EXPERIMENT, SUMMARY, PARTS = "experiment.toml", "summary.json", "parts.json"
Summary = dict[str, Any]
Files = dict[str, bytes]  # Contents by name.


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @staticmethod
    def create(out: str | Path | None, name: str) -> "RunFolder":
        """A new or empty folder. Without `out`, the first free one of runs/NAME-1, runs/NAME-2, ..."""
        numbered = (Path("runs", f"{name}-{n}") for n in itertools.count(1))
        for path in numbered if out is None else [Path(out)]:
            try:
                path.mkdir(parents=True, exist_ok=out is not None and path.is_dir() and not any(path.iterdir()))
                return RunFolder(path)
            except OSError as error:
                if not path.exists():
                    raise InputError(f"cannot create the folder {path}: {error.strerror}") from None
        advice = f", or go on with: evorobo resume {path}" if (path / EXPERIMENT).exists() else ""
        raise InputError(f"{path} already exists, and nothing is overwritten; name a new folder{advice}")

    @staticmethod
    def open(path: str | Path) -> "RunFolder":
        path = Path(path)
        if not (path / EXPERIMENT).is_file():
            nearby = [found.parent for place in (path, Path(), Path("runs")) for found in place.glob(f"*/{EXPERIMENT}")]
            cause = f"it has no {EXPERIMENT}" if path.is_dir() else "there is no such folder"
            choices = f"runs nearby: {', '.join(map(str, sorted(set(nearby))[:20]))}"
            raise InputError(
                f"{path} is not a run: {cause}; {choices if nearby else 'make one with: evorobo repertoire'}"
            )
        return RunFolder(path)

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    def remove(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def write(self, name: str, content: bytes) -> None:
        path = self.path / name
        draft = path.with_name(f".{path.name}.draft")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None

    def write_json(self, name: str, value: object) -> None:
        self.write(name, (json.dumps(value, indent=2, allow_nan=False) + "\n").encode())

    def read_json(self, name: str) -> Any:
        try:
            return json.loads(read_text(self.path / name))
        except json.JSONDecodeError as error:
            raise InputError(f"{self.path / name} is not valid JSON: {error}") from None

    def write_table(self, name: str, rows: Sequence[Mapping[str, object]]) -> None:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]) if rows else [], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        self.write(name, text.getvalue().encode())

    def write_arrays(self, name: str, arrays: Mapping[str, ArrayLike]) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        self.write(name, buffer.getvalue())

    def read_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        try:
            with (self.path / name).open("rb") as file:
                return dict(np.load(file, allow_pickle=False))
        except (OSError, EOFError, ValueError, zipfile.BadZipFile):
            raise InputError(f"{self.path / name} is missing or damaged") from None

    def parts(self) -> dict[str, Any]:
        """The pieces of work that an unfinished job has put by."""
        return dict(self.read_json(PARTS)) if self.has(PARTS) else {}

    def put_by(self, key: str, value: object) -> None:
        self.write_json(PARTS, self.parts() | {key: value})

    def finish(self, summary: Summary) -> None:
        """A run is finished when it has a summary."""
        self.write_json(SUMMARY, summary)
        self.remove(PARTS)
