"""Damages a robot, and finds a gait that still works by trials in PyBullet."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from evorobo.adapt import Trial, TrialAndError
from evorobo.brains import PeriodicGait
from evorobo.jobs.base import Job, Runner
from evorobo.jobs.confirmation import real_distances
from evorobo.jobs.results import TRIALS, RecoveryResult
from evorobo.jobs.stored_repertoire import INNER, StoredRepertoire
from evorobo.physics import BulletEngine, Episode
from evorobo.report.walks import Walk, walk
from evorobo.robot import Array, damaged
from evorobo.robot.damage import Damage
from evorobo.search import Genomes
from evorobo.store import Files, RunFolder, Summary, gait_text
from evorobo.tasks import Locomotion

Noise = Annotated[float, Field(ge=0, le=100)]  # The standard deviation of a measured distance, in metres.


class DamagedRobot:
    """The repertoire's robot after damage, in PyBullet. It may drag itself."""

    def __init__(self, repertoire: StoredRepertoire, damage: Sequence[str]) -> None:
        self.repertoire, self.episode = repertoire, repertoire.job.episode
        self.engine = BulletEngine(damaged(repertoire.robot, damage), repertoire.job.world)

    def distances(self, genomes: Genomes) -> Array:
        return real_distances(Locomotion(self.engine, PeriodicGait(self.engine.robot), self.episode), genomes)

    def speed(self, genome: Genomes) -> float:
        return float(self.distances(genome[None])[0]) / self.episode.seconds

    def trials(self, method: TrialAndError, noise: float, seed: int) -> Iterator[Trial]:
        rng = np.random.default_rng(seed)
        return method.trials(self.repertoire.elites, lambda gait: self.distances(gait[None])[0] + noise * rng.normal())

    def walks(self, chosen: int, episode: Episode) -> list[Walk]:
        """The best gait before and after the damage, and the chosen gait."""
        intact, genomes = BulletEngine(self.repertoire.robot, self.repertoire.job.world), self.repertoire.genomes
        shown = ("Intact", intact, 0), ("Damaged", self.engine, 0), ("Recovered", self.engine, chosen)
        return [walk(title, engine, genomes[gait], episode) for title, engine, gait in shown]


def best_gait(trials: Sequence[Trial]) -> int:
    return max(trials, key=lambda trial: trial.measured).gait


class RecoveryJob(Job):
    result = RecoveryResult

    kind: Literal["recovery"] = "recovery"
    run: str
    damage: Damage = Field(min_length=1)
    method: Literal["ite"] = "ite"
    noise: Noise = 0.0
    ite: TrialAndError = TrialAndError()
    animation: bool = True

    def gather(self) -> tuple[Self, Files]:
        repertoire = StoredRepertoire.open(self.run)
        damaged(repertoire.robot, self.damage)
        return self.model_copy(update={"run": INNER}), repertoire.copies()

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        repertoire = StoredRepertoire.open(self.run)
        robot, trials = DamagedRobot(repertoire, self.damage), []
        with runner.progress("Trials", self.ite.max_trials) as advance:
            for trial in robot.trials(self.ite, self.noise, self.seed):
                trials.append(trial)
                advance(len(trials), f"at most; best {max(trial.measured for trial in trials):.2f} m")
        rows = [
            {"trial": n, "gait": t.gait, "expected_m": t.expected, "measured_m": t.measured}
            for n, t in enumerate(trials, 1)
        ]
        folder.write_table(TRIALS, rows)
        chosen = best_gait(trials)
        folder.write("gait.txt", gait_text(repertoire.genomes[[chosen]]).encode())
        intact, before, after = walks = robot.walks(chosen, robot.episode)
        self._draw(repertoire, trials, walks, folder, runner)
        return {
            "damage": list(self.damage),
            "method": self.method,
            "engine": BulletEngine.name,
            "trials": len(trials),
            "intact_m_s": intact.speed,
            "before_m_s": before.speed,
            "after_m_s": after.speed,
            "gait": chosen,
            "genome": repertoire.genomes[chosen].tolist(),
        }

    def _draw(
        self, repertoire: StoredRepertoire, trials: list[Trial], walks: list[Walk], folder: RunFolder, runner: Runner
    ) -> None:
        from evorobo.report.animation import gif
        from evorobo.report.footfalls import footfall_figure
        from evorobo.report.style import png
        from evorobo.report.trials import trials_figure

        grid = repertoire.job.algorithm(repertoire.robot).grid
        folder.write("trials.png", png(trials_figure(grid, repertoire.elites, trials, self.ite.good_enough)))
        if repertoire.robot.legs:
            folder.write("footfalls.png", png(footfall_figure(walks)))
        if self.animation:
            with runner.progress("Drawing", 1) as advance:
                folder.write("walk.gif", gif(walks, runner.workers))
                advance(1, "animation")
