"""Replays a repertoire's gaits in PyBullet, to see how much of their distances and descriptors is real."""

import hashlib
import logging
import math

import numpy as np
from pydantic import Field

from evorobo.jobs.runner import Runner
from evorobo.physics import Reference
from evorobo.robot import Array
from evorobo.search import Elites, Genomes, Grid, Scores, Task
from evorobo.search.placement import in_cell, misplacement, placement
from evorobo.settings import Settings
from evorobo.store import RunFolder, Summary
from evorobo.tasks.shared import Grain

EPISODES_PER_SAVE = 10  # For each worker.


class Confirmation(Settings):
    """How many gaits are replayed."""

    random: int = Field(100, ge=1, le=100_000)
    best: int = Field(20, ge=1, le=100_000)

    def samples(self, elites: Elites, seed: int) -> dict[str, np.ndarray]:
        count = len(elites.fitness)
        return {
            "random": np.random.default_rng(seed).permutation(count)[: self.random],
            "best": np.arange(count)[: self.best],
        }

    def run(self, elites: Elites, grid: Grid, reference: Task, seed: int, folder: RunFolder, runner: Runner) -> Summary:
        from evorobo.report import curves, style

        samples = self.samples(elites, seed)
        gaits = np.union1d(*samples.values())
        replayed = np.zeros((len(elites.fitness), 1 + grid.dimensions))
        replayed[gaits] = np.array(_replay(elites.genomes[gaits], reference, folder, runner), float).reshape(
            replayed[gaits].shape
        )
        real, places = replayed[:, 0], replayed[:, 1:]
        pairs = {name: (elites.fitness[sample], real[sample]) for name, sample in samples.items()}
        rows = [
            {
                "sample": name,
                "gait": gait,
                "stored_m": elites.fitness[gait],
                f"{Reference.tag}_m": np.float32(real[gait]),
                "in_cell": int(is_placed),
            }
            | _columns("stored", elites.descriptors[gait])
            | _columns(Reference.tag, places[gait])
            for name, sample in samples.items()
            for gait, is_placed in zip(sample, in_cell(elites.descriptors[sample], places[sample], grid), strict=True)
        ]
        folder.write_table("confirmation.csv", rows)
        folder.write("confirmation.png", style.png(curves.confirmation_figure(pairs, Reference.title)))
        best = float(real[gaits].max()) if len(gaits) else None
        placed = placement(elites.descriptors[samples["random"]], places[samples["random"]], grid)
        if problem := misplacement(placed, len(samples["random"])):
            logging.getLogger("evorobo").warning(problem)
        return {
            "confirmed_by": Reference.name,
            "confirmed_best_m": best,
            "kept": kept(*pairs["random"]),
            "kept_best": kept(*pairs["best"]),
        } | placed._asdict()


def kept(stored: Array, real: Array) -> float | None:
    """None if next to nothing was stored."""
    return float(real.sum() / stored.sum()) if stored.sum() > 1e-4 * len(stored) else None


def real_distances(reference: Task, genomes: Genomes) -> Array:
    return real_scores(reference, genomes).fitness


def real_scores(reference: Task, genomes: Genomes) -> Scores:
    """A void episode counts as zero, and has NaN for its descriptors."""
    fitness, descriptors, _ = reference.evaluate(genomes, np.arange(len(genomes)))
    return Scores(np.nan_to_num(fitness).astype(float), np.where(np.isnan(fitness)[:, None], np.nan, descriptors))


def _replay(genomes: Genomes, reference: Task, folder: RunFolder, runner: Runner) -> list[list[float | None]]:
    """For each gait, its distance and then its descriptors, as JSON can hold them."""
    # A run that was extended has other gaits to confirm.
    key = f"{Reference.tag} scores {hashlib.sha256(genomes.tobytes()).hexdigest()}"
    rows: list[list[float | None]] = folder.parts().get(key, [])
    step = len(genomes) if runner.scheduler else EPISODES_PER_SAVE * runner.workers
    with (
        runner.progress("Confirming", len(genomes)) as advance,
        runner.shared(reference, Grain.of(Reference)) as team,
    ):
        for first in range(len(rows), len(genomes), step):
            advance(first, f"gaits in {Reference.title}")
            found = np.column_stack(real_scores(team, genomes[first : first + step])[:2])
            rows += [[value if math.isfinite(value) else None for value in row] for row in found.tolist()]
            folder.put_by(key, rows)
        advance(len(genomes), f"gaits in {Reference.title}")
    return rows


def _columns(prefix: str, descriptors: Array) -> Summary:
    return {
        f"{prefix}_descriptor_{n}": np.float32(value) if math.isfinite(value) else None
        for n, value in enumerate(descriptors)
    }
