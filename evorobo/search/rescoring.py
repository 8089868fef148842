"""Evaluates any algorithm's result afresh and sorts it into one set of cells, so that results compare fairly."""

import numpy as np
from pydantic import Field

from evorobo.search.archive import Archive, Cells
from evorobo.search.base import Genomes, Scores, Task
from evorobo.search.space import Arena

NOISY_REPEATS, BATCH = 32, 1024


class Rescoring(Cells):
    repeats: int | None = Field(None, ge=1, le=10_000)  # By default one, or 32 on a noisy task.

    def summary(self, genomes: Genomes, task: Task, arena: Arena, is_noisy: bool, seed: int) -> dict[str, float | None]:
        """A genome has its mean over the repeats, and its lowest over the challenges."""
        archive, rng = Archive(self.tessellation(arena.dimensions), genes=0), np.random.default_rng([seed, 2**63])
        repeats, best = self.repeats or (NOISY_REPEATS if is_noisy else 1), -np.inf
        for first in range(0, len(genomes), BATCH):
            batch = genomes[first : first + BATCH]
            runs = [
                [task.evaluate(batch, rng.integers(2**63, size=len(batch)), condition) for _ in range(repeats)]
                for condition in range(task.challenges + 1)
            ]
            fitness = np.mean([[scores.fitness for scores in each] for each in runs], axis=1).min(axis=0)
            descriptors = np.mean([scores.descriptors for scores in runs[task.describing]], axis=0)
            archive.add(batch[:, :0], Scores(fitness, descriptors))
            best = max(best, np.nan_to_num(fitness, nan=-np.inf).max())
        return {"best": float(best) if len(archive.filled) else None} | archive.coverage(arena.floor)
