"""Films a run's gait in PyBullet."""

from collections.abc import Sequence
from pathlib import Path

from evorobo.errors import InputError
from evorobo.jobs.recovery import DamagedRobot
from evorobo.jobs.results import Picture
from evorobo.jobs.stored_repertoire import StoredRepertoire
from evorobo.report.animation import gif
from evorobo.report.walks import Walk, walk
from evorobo.store import SUMMARY, RunFolder


def film(run: Path, gait: int | None, damage: Sequence[str], out: Path | None, width: int, workers: int) -> Picture:
    if not 64 <= width <= 1920:
        raise InputError(f"the width must be from 64 to 1920 pixels, got {width}")
    if out and (out.suffix.lower() != ".gif" or out.exists() or not out.parent.is_dir()):
        raise InputError(f"cannot write {out}; name a new .gif file in a folder that exists")
    walks = _walks(RunFolder.open(run), gait, damage)
    out = out or next(path for n in range(1, 10**6) if not (path := run / f"replay-{n}.gif").exists())
    RunFolder(out.parent).write(out.name, gif(walks, workers, width))
    return Picture(out)


def _walks(folder: RunFolder, gait: int | None, damage: Sequence[str]) -> list[Walk]:
    """Unless told otherwise, a recovery shows its three walks, and a repertoire its best gait."""
    repertoire = StoredRepertoire.open(folder.path)
    summary = folder.read_json(SUMMARY) if folder.has(SUMMARY) else {}
    recovery = summary.get("recovery", summary)
    if "damage" in recovery and gait is None and not damage:
        return DamagedRobot(repertoire, recovery["damage"]).walks(recovery["gait"])
    gait = gait or 0
    if not 0 <= gait < len(repertoire.genomes):
        raise InputError(f"no gait {gait}; choose from 0, the fastest, to {len(repertoire.genomes) - 1}")
    engine = DamagedRobot(repertoire, damage).engine
    return [walk(" ".join([f"Gait {gait}", *damage]), engine, repertoire.genomes[gait], repertoire.job.episode)]
