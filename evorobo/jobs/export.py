"""Writes a run's robot, its gaits or one of its creatures for other tools."""

import json
import logging
from pathlib import Path

import numpy as np
from pydantic import Field

from evorobo.brains import CONTROL_RATE, PeriodicGait
from evorobo.encodings.creature import Built, Genome
from evorobo.errors import InputError, unknown
from evorobo.export.models import FORMATS
from evorobo.export.player_export import commands_file, player_files
from evorobo.jobs.base import Job
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.evolution.start import with_kit
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.results import RecoveryResult, SearchResult
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.stored_repertoire import INNER, StoredRepertoire
from evorobo.physics import Episode, LaneEngine, Reference
from evorobo.robot import damaged
from evorobo.robot.meshes import MESHES
from evorobo.robot.model import Mount
from evorobo.robot.servo_bus import ServoBus
from evorobo.settings import Settings
from evorobo.store import Files, RunFolder
from evorobo.store.creatures import MEASURES
from evorobo.store.repertoires import elites_csv, ite_file
from evorobo.store.tables import csv_file
from evorobo.tasks.measures import servo_load
from evorobo.tasks.pace import LONG_SECONDS

PLAYER, TABLES = "player", {"ite": ".dat", "csv": ".csv"}


class Export(Settings):
    format: str
    creature: int | None = None
    max_load: float | None = Field(None, gt=0, le=1)
    servos: str | None = None

    def write(self, run: Path, job: Job, out: Path) -> list[Path]:
        """`out` is a folder, or the main file, whose name the others then share."""
        files = self._files(run, job)
        if self.format in TABLES and out.suffix:
            out, files = out.parent, {out.name: files.popitem()[1]}
        if f"robot{out.suffix}" == next(iter(files)):
            out, stem = out.parent, out.stem
            files = {stem + name[5:] if name.startswith("robot.") else name: content for name, content in files.items()}
        # A mesh is named after its content, so one that is there already is the same.
        places = [*(out / name for name in files if not name.startswith(f"{MESHES}/")), out, *out.parents]
        if taken := [path for path in places if path.is_file()]:
            raise InputError(f"{taken[0]} already exists, and nothing is overwritten; name a new place")
        for name, content in files.items():
            RunFolder(out).write(name, content)
        return [out / name for name in files]

    def _files(self, run: Path, job: Job) -> Files:
        if self.format not in (*FORMATS, PLAYER, *TABLES):
            raise unknown("format", self.format, (*FORMATS, PLAYER, *TABLES))
        if self.format != PLAYER and (self.max_load or self.servos):
            raise InputError(f"max_load and servos are for the format {PLAYER}")
        if self.format in TABLES:
            return {f"elites{TABLES[self.format]}": self._table(run, job)}
        if self.format != PLAYER and isinstance(job, EvolutionJob) and job.seeds == 1:
            result = EvolutionResult(run)
            genome = (result.champion if self.creature is None else result.creatures[self.creature]).learned
            built = genome.built(job.kit)
            return FORMATS[self.format](built.robot, job.world) | (
                {} if self.format == "stl" else _brain(genome, built, job)
            )
        repertoire = StoredRepertoire.open(run)
        if self.creature is not None:
            raise InputError(f"{run} is not a run of evolve, so it has no creatures")
        if self.format == PLAYER:
            return self._player(repertoire, run, job)
        return FORMATS[self.format](repertoire.robot, repertoire.job.world)

    def _table(self, run: Path, job: Job) -> bytes:
        if isinstance(job, EvolutionJob) and job.seeds == 1 and self.format == "csv":
            return csv_file(MEASURES, (row.values() for row in EvolutionResult(run).creatures.measures()))
        is_search = isinstance(job, SearchJob) and job.seeds == 1
        elites = SearchResult(run).elites if is_search else StoredRepertoire.open(run).elites
        return ite_file(elites) if self.format == "ite" else elites_csv(elites)

    def _player(self, repertoire: StoredRepertoire, run: Path, job: Job) -> Files:
        robot, episode = repertoire.robot, repertoire.job.episode
        servos = self.servos or (job.servos if isinstance(job, RecoveryJob) else None)
        bus = ServoBus.of(robot, servos)
        if not servos and all(joint.mount == Mount() for joint in robot.joints):
            logging.getLogger("evorobo").warning(
                "The run names no servos, so they count from 1. Give yours with --servos."
            )
        engine, gait = LaneEngine(robot, repertoire.job.world), PeriodicGait(robot)
        chunks = np.split(repertoire.genomes, range(engine.chunk_size, len(repertoire.genomes), engine.chunk_size))
        loads = np.concatenate([servo_load(engine.run(gait, each, episode, joints=True), robot) for each in chunks])
        if self.max_load and not (loads <= self.max_load).any():
            raise InputError(f"no gait has a servo load of at most {self.max_load}; the lightest has {loads.min():.2f}")
        goes_forward = repertoire.job.descriptor != "position"
        files = player_files(robot, episode, bus, repertoire.elites, loads, self.max_load or np.inf, goes_forward)
        if isinstance(job, RecoveryJob):
            genome = RecoveryResult(run).genome
            lame = LaneEngine(damaged(robot, job.damage), repertoire.job.world)
            (load,) = servo_load(lame.run(gait, genome[None], episode, joints=True), robot)
            if self.max_load and load > self.max_load:
                raise InputError(
                    f"the recovered gait has a servo load of {load:.2f}; raise max_load, or export {run / INNER}"
                )
            files["recovered.csv"] = commands_file(robot, episode, bus, genome)
        return files


def _brain(genome: Genome, built: Built, job: EvolutionJob) -> Files:
    """The genome, and its joints' angles in PyBullet, which any servo controller can play."""
    robot, brain, genes = built
    rollout = Reference(robot, job.world).run(brain, genes[None], Episode(seconds=LONG_SECONDS), joints=True)
    rows = np.c_[np.arange(len(rollout.angles[0])) / CONTROL_RATE, rollout.angles[0]]
    header = ["time_s", *(joint.name for joint in robot.joints)]
    return {
        "robot.brain.json": json.dumps(with_kit(genome, job.kit), indent=2).encode(),
        "robot.angles.csv": csv_file(header, ([f"{value:.4f}" for value in row] for row in rows)),
    }
