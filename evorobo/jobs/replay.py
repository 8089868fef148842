"""Films a run's gait or creature in PyBullet, or plays it in PyBullet's window."""

from pathlib import Path

from pydantic import Field

from evorobo.encodings.creature import Built
from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.demo import DemoJob
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.experiment_file import read_stored
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.recovery.simulated import SimulatedRobot
from evorobo.jobs.results import Picture, RecoveryResult, SearchResult
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.search.walking import WALKING
from evorobo.jobs.stored_repertoire import StoredRepertoire
from evorobo.physics import Episode, Reference
from evorobo.physics.bullet.window import play_in_window, require_window
from evorobo.report.animation import MAX_SECONDS, gif, mp4
from evorobo.report.style import link_colours
from evorobo.report.walks import Walk, creature_walk
from evorobo.robot import damaged
from evorobo.robot.damage import Damage
from evorobo.settings import Settings
from evorobo.store import RunFolder

FILMS = {".gif": gif, ".mp4": mp4}


class Replay(Settings):
    """By default, a recovery shows its three walks, a repertoire its best gait, and an evolution its champion."""

    gait: int | None = None
    creature: int | None = None
    damage: Damage = ()
    seconds: float | None = Field(None, ge=0.1, le=MAX_SECONDS)
    width: int = Field(400, ge=64, le=1280)

    def film(self, folder: RunFolder, job: Job, out: Path | None, workers: int) -> Picture:
        out = folder.new_file(out, "replay", *FILMS)
        RunFolder(out.parent).write(out.name, FILMS[out.suffix.lower()](self._walks(folder, job), workers, self.width))
        return Picture(out)

    def show(self, folder: RunFolder, job: Job) -> None:
        require_window()
        walks = self._walks(folder, job)
        play_in_window(
            [(each.caption, each.robot, link_colours(each.robot), each.world, each.rollout) for each in walks]
        )

    def _walks(self, folder: RunFolder, job: Job) -> list[Walk]:
        if isinstance(job, EvolutionJob) and job.seeds == 1:
            return [self._creature(folder, job)]
        if isinstance(job, SearchJob) and job.seeds == 1:
            return [self._elite(folder, job)]
        return self._gaits(folder, job)

    def _lasting(self, episode: Episode) -> Episode:
        return episode.model_copy(update={"seconds": self.seconds or episode.seconds})

    def _creature(self, folder: RunFolder, job: EvolutionJob) -> Walk:
        if self.gait is not None:
            raise InputError(f"{folder.path} holds creatures, not gaits; choose one by its number, as creature")
        result = EvolutionResult(folder.path)
        number = result.champion.number if self.creature is None else self.creature
        built = result.built(number)
        engine = Reference(damaged(built.robot, self.damage), job.world)
        return creature_walk(" ".join([f"No. {number}", *self.damage]), engine, built, self._lasting(job.episode))

    def _elite(self, folder: RunFolder, job: SearchJob) -> Walk:
        if job.task["kind"] not in WALKING or self.creature is not None:
            raise InputError(f"{folder.path} is a search; only a robot's can be filmed, and by gait")
        result, walker = SearchResult(folder.path), job.walker_to_film()
        genomes, number = result.elites.genomes, result.summary.get("champion", 0) if self.gait is None else self.gait
        if not 0 <= number < len(genomes):
            raise InputError(f"no gait {number}; choose from 0, the fittest, to {len(genomes) - 1}")
        built, engine = Built(walker.robot, walker.brain, genomes[number]), walker.engine(Reference, self.damage)
        return creature_walk(
            " ".join([f"Gait {number}", *self.damage]), engine, built, self._lasting(walker.settings.episode)
        )

    def _gaits(self, folder: RunFolder, job: Job) -> list[Walk]:
        repertoire = StoredRepertoire.open(folder.path)
        if self.creature is not None:
            raise InputError(f"{folder.path} holds gaits, not creatures; choose one by its number, as gait")
        episode, gait = self._lasting(repertoire.job.episode), self.gait or 0
        recovered = folder.path / "recovery" if isinstance(job, DemoJob) else folder.path
        if isinstance(job, DemoJob | RecoveryJob) and self.gait is None and not self.damage:
            recovery = RecoveryJob.parse(read_stored(recovered))
            genome = RecoveryResult(recovered).genome
            if recovery.is_real:
                return [SimulatedRobot(repertoire.robot, repertoire.job.world).walk("On the model", genome, episode)]
            return recovery.walks(repertoire.model(), genome, episode)
        if not 0 <= gait < len(repertoire.genomes):
            raise InputError(f"no gait {gait}; choose from 0, the fastest, to {len(repertoire.genomes) - 1}")
        robot = SimulatedRobot(repertoire.robot, repertoire.job.world, self.damage)
        return [robot.walk(" ".join([f"Gait {gait}", *self.damage]), repertoire.genomes[gait], episode)]
