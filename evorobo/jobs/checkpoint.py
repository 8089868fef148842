"""Keeps a search and its metrics on disk while it runs."""

import json
import time
from contextlib import suppress

import numpy as np

from evorobo.errors import InputError
from evorobo.jobs import stopping
from evorobo.jobs.results import METRICS
from evorobo.parsing import parse_json
from evorobo.search import Algorithm, Spent
from evorobo.store import RunFolder, Summary

CHECKPOINT = "checkpoint.npz"
SAVE_SECONDS = 10.0
ROW_SPACING = 0.001  # Rows of metrics are at least this share of the evaluations apart, so a long run has few.


class Checkpoint:
    """Restores the algorithm from the folder's checkpoint, if there is one."""

    def __init__(self, folder: RunFolder, algorithm: Algorithm) -> None:
        self.folder, self.algorithm = folder, algorithm
        self.metrics: list[Summary] = []
        self.saved_at = time.monotonic()
        if folder.has(CHECKPOINT):
            arrays = folder.read_arrays(CHECKPOINT)
            try:
                self.metrics = _metrics(arrays.pop("metrics"), folder)
                algorithm.restore(arrays)
            except (KeyError, IndexError, ValueError) as error:
                raise InputError(f"{folder.path / CHECKPOINT} is damaged, or belongs to another experiment") from error

    @property
    def spent(self) -> Spent:
        return Spent(*(self.metrics[-1][name] for name in Spent._fields)) if self.metrics else Spent()

    @property
    def seconds(self) -> float:
        return float(self.metrics[-1]["search_seconds"]) if self.metrics else 0.0

    def record(self, spent: Spent, seconds: float, measures: Summary) -> None:
        if len(self.metrics) > 1:
            before, newest = (row["evaluations"] for row in self.metrics[-2:])
            if newest - before < ROW_SPACING * newest:
                self.metrics.pop()
        self.metrics.append(spent._asdict() | {"search_seconds": round(seconds, 3)} | measures)
        if stopping.is_asked.is_set():
            self.save()
            stopping.leave()
        if time.monotonic() - self.saved_at > SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        metrics = np.frombuffer(json.dumps(self.metrics).encode(), np.uint8)
        self.folder.write_arrays(CHECKPOINT, {**self.algorithm.state(), "metrics": metrics})
        with suppress(InputError):  # On Windows a spreadsheet may hold it. The job's end writes it again.
            self.folder.write_table(METRICS, self.metrics)
        self.saved_at = time.monotonic()


def _metrics(stored: np.ndarray, folder: RunFolder) -> list[Summary]:
    return list(parse_json(stored.tobytes().decode(errors="replace"), folder.path / CHECKPOINT))


def evaluations_spent(folder: RunFolder) -> int:
    metrics = _metrics(folder.read_arrays(CHECKPOINT, ["metrics"])["metrics"], folder) if folder.has(CHECKPOINT) else []
    return int(metrics[-1]["evaluations"]) if metrics else 0
