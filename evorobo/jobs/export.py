"""Writes a run's robot, its gaits or one of its creatures for other tools."""

import json
import logging
from pathlib import Path

import numpy as np
from pydantic import Field

from evorobo.brains import PeriodicGait
from evorobo.errors import InputError, unknown
from evorobo.export.models import FORMATS
from evorobo.export.player_export import check_size, commands_file, player_files
from evorobo.export.simulators import SIMULATORS, playback_files
from evorobo.jobs.base import Job
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.evolution.start import with_kit
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.results import RecoveryResult, SearchResult
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.stored_repertoire import INNER, StoredRepertoire
from evorobo.physics import LaneEngine
from evorobo.robot import damaged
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
    gait: int | None = None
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
        # Exports may share a folder, and with it meshes and commands that are the same.
        main, *others = files
        changed = (name for name in others if (out / name).is_file() and (out / name).read_bytes() != files[name])
        places = [*(out / name for name in (main, *changed)), out, *out.parents]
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
        if self.gait is not None and self.format not in SIMULATORS:
            raise InputError(f"gait is for the formats {' and '.join(SIMULATORS)}")
        if self.format in TABLES:
            return {f"elites{TABLES[self.format]}": self._table(run, job)}
        if self.format != PLAYER and isinstance(job, EvolutionJob) and job.seeds == 1:
            return self._creature(run, job)
        repertoire = StoredRepertoire.open(run)
        if self.creature is not None:
            raise InputError(f"{run} is not a run of evolve, so it has no creatures")
        if self.format == PLAYER:
            return self._player(repertoire, run, job)
        return self._gait(repertoire)

    def _creature(self, run: Path, job: EvolutionJob) -> Files:
        if self.gait is not None:
            raise InputError(f"{run} holds creatures, not gaits; choose one by its number, as creature")
        result = EvolutionResult(run)
        genome = (result.champion if self.creature is None else result.creatures[self.creature]).learned
        episode = job.episode.model_copy(update={"seconds": LONG_SECONDS})
        robot, brain, genes = genome.built(job.kit)
        files = FORMATS[self.format](robot, job.world)
        if self.format in SIMULATORS:
            files["robot.brain.json"] = json.dumps(with_kit(genome, job.kit), indent=2).encode()
            files |= playback_files(self.format, robot, job.world, brain, genes, episode)
        return files

    def _gait(self, repertoire: StoredRepertoire) -> Files:
        robot, genomes, confirmed = repertoire.robot, repertoire.genomes, repertoire.confirmed
        gait = max(confirmed, key=confirmed.__getitem__, default=0) if self.gait is None else self.gait
        if not 0 <= gait < len(genomes):
            raise InputError(f"no gait {gait}; choose from 0 to {len(genomes) - 1}")
        world, episode = repertoire.job.world, repertoire.job.episode
        files = FORMATS[self.format](robot, world)
        if self.format in SIMULATORS:
            files |= playback_files(self.format, robot, world, PeriodicGait(robot), genomes[gait], episode)
        return files

    def _table(self, run: Path, job: Job) -> bytes:
        if isinstance(job, EvolutionJob) and job.seeds == 1 and self.format == "csv":
            return _creatures_csv(run)
        is_search = isinstance(job, SearchJob) and job.seeds == 1
        elites = (SearchResult(run) if is_search else StoredRepertoire.open(run)).confirmed_elites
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
        if not self.max_load:
            check_size(robot, len(repertoire.genomes))  # Before their loads are simulated.
        (loads,) = engine.measure(
            lambda walks: [servo_load(walks, robot)], gait, repertoire.genomes, episode, joints=True
        )
        if self.max_load and not (loads <= self.max_load).any():
            raise InputError(f"no gait has a servo load of at most {self.max_load}; the lightest has {loads.min():.2f}")
        goes_forward = repertoire.job.descriptor != "position"
        elites, confirmed = repertoire.confirmed_elites, repertoire.confirmed
        files = player_files(robot, episode, bus, elites, confirmed, loads, self.max_load or np.inf, goes_forward)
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


def _creatures_csv(run: Path) -> bytes:
    """A finalist has the figures of its confirming walk in the search's own world."""
    walks = (walk for walk in RunFolder(run).read_table("finals.csv") if walk["world"] == 0)
    confirmed = {walk["creature"]: {"fitness": walk["fitness"], "speed_m_s": walk["confirmed_m_s"]} for walk in walks}
    rows = (row | confirmed.get(row["number"], {}) for row in EvolutionResult(run).creatures.measures())
    return csv_file(MEASURES, (row.values() for row in rows))
