"""Replays a repertoire's gaits in PyBullet, to see how much of their distance is real."""

import hashlib

import numpy as np
from pydantic import Field

from evorobo.jobs.runner import Runner
from evorobo.physics import Reference
from evorobo.robot import Array
from evorobo.search import Elites, Genomes, Task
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

    def run(self, elites: Elites, reference: Task, seed: int, folder: RunFolder, runner: Runner) -> Summary:
        from evorobo.report import curves, style

        samples = self.samples(elites, seed)
        gaits = np.union1d(*samples.values())
        real = np.zeros(len(elites.fitness))
        real[gaits] = _replay(elites.genomes[gaits], reference, folder, runner)
        pairs = {name: (elites.fitness[sample], real[sample]) for name, sample in samples.items()}
        rows = [
            {
                "sample": name,
                "gait": gait,
                "stored_m": elites.fitness[gait],
                f"{Reference.tag}_m": np.float32(real[gait]),
            }
            for name, sample in samples.items()
            for gait in sample
        ]
        folder.write_table("confirmation.csv", rows)
        folder.write("confirmation.png", style.png(curves.confirmation_figure(pairs, Reference.title)))
        best = float(real[gaits].max()) if len(gaits) else None
        return {
            "confirmed_by": Reference.name,
            "confirmed_best_m": best,
            "kept": kept(*pairs["random"]),
            "kept_best": kept(*pairs["best"]),
        }


def kept(stored: Array, real: Array) -> float | None:
    """None if next to nothing was stored."""
    return float(real.sum() / stored.sum()) if stored.sum() > 1e-4 * len(stored) else None


def real_distances(reference: Task, genomes: Genomes) -> Array:
    """A void episode counts as zero."""
    return np.asarray(np.nan_to_num(reference.evaluate(genomes, np.arange(len(genomes))).fitness), float)


def _replay(genomes: Genomes, reference: Task, folder: RunFolder, runner: Runner) -> list[float]:
    key = hashlib.sha256(
        genomes.tobytes() + Reference.tag.encode()
    ).hexdigest()  # A run that was extended has other gaits to confirm.
    distances: list[float] = folder.parts().get(key, [])
    step = len(genomes) if runner.scheduler else EPISODES_PER_SAVE * runner.workers
    with (
        runner.progress("Confirming", len(genomes)) as advance,
        runner.shared(reference, Grain.of(Reference)) as team,
    ):
        for first in range(len(distances), len(genomes), step):
            advance(first, f"gaits in {Reference.title}")
            distances += real_distances(team, genomes[first : first + step]).tolist()
            folder.put_by(key, distances)
        advance(len(genomes), f"gaits in {Reference.title}")
    return distances
