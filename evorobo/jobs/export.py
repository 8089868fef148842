"""Writes a run's robot, or one of its creatures, for other tools."""

import json
from pathlib import Path

import numpy as np

from evorobo.brains import CONTROL_RATE
from evorobo.encodings.creature import Built, Genome
from evorobo.errors import InputError, choose
from evorobo.jobs.base import Job
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.evolution.start import with_kit
from evorobo.jobs.stored_repertoire import StoredRepertoire
from evorobo.physics import BulletEngine, Episode
from evorobo.store import Files, RunFolder
from evorobo.store.export import FORMATS
from evorobo.tasks.pace import LONG_SECONDS


def export_run(run: Path, job: Job, kind: str, out: Path, creature: int | None) -> list[Path]:
    """`out` is a folder, or the main file, whose name the others then share."""
    write = choose("format", kind, FORMATS)
    if isinstance(job, EvolutionJob) and job.seeds == 1:
        result = EvolutionResult(run)
        genome = (result.champion if creature is None else result.creatures[creature]).learned
        built = genome.built(job.kit)
        files = write(built.robot, job.world) | ({} if kind == "stl" else _brain(genome, built, job))
    elif creature is None:
        repertoire = StoredRepertoire.open(run)
        files = write(repertoire.robot, repertoire.job.world)
    else:
        raise InputError(f"{run} is not a run of evolve, so it has no creatures")
    if f"robot{out.suffix}" == next(iter(files)):
        out, files = out.parent, {out.stem + name.removeprefix("robot"): content for name, content in files.items()}
    taken = [path for path in [*(out / name for name in files), out, *out.parents] if path.is_file()]
    if taken:
        raise InputError(f"{taken[0]} already exists, and nothing is overwritten; name a new place")
    for name, content in files.items():
        RunFolder(out).write(name, content)
    return [out / name for name in files]


def _brain(genome: Genome, built: Built, job: EvolutionJob) -> Files:
    """The genome, and its joints' angles in PyBullet, which any servo controller can play."""
    robot, brain, genes = built
    angles = (
        BulletEngine(robot, job.world).run(brain, genes[None], Episode(seconds=LONG_SECONDS), joints=True).angles[0]
    )
    rows = np.c_[np.arange(len(angles)) / CONTROL_RATE, angles]
    lines = [["time_s", *(joint.name for joint in robot.joints)], *([f"{value:.4f}" for value in row] for row in rows)]
    return {
        "robot.brain.json": json.dumps(with_kit(genome, job.kit), indent=2).encode(),
        "robot.angles.csv": "".join(",".join(line) + "\n" for line in lines).encode(),
    }
