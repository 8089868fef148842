"""Recovery from many kinds of damage, beside doing nothing and beside picking gaits at random."""

from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field

from evorobo.adapt import TrialAndError
from evorobo.jobs.base import Job, Runner
from evorobo.jobs.recovery import DamagedRobot, Noise, best_gait
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.stored_repertoire import INNER, StoredRepertoire
from evorobo.robot import damaged, load_robot
from evorobo.robot.damage import Damage
from evorobo.store import Files, RunFolder, Summary

RANDOM_POOL, RANDOM_DRAWS = 50, 2000


class SurveyJob(Job):
    kind: Literal["survey"] = "survey"
    run: str | None = None  # Without one, the repertoire is built first.
    repertoire: RepertoireJob = RepertoireJob()
    damages: tuple[Damage, ...] = Field(min_length=1)
    noise: Noise = 0.0
    ite: TrialAndError = TrialAndError()

    def gather(self) -> tuple[Self, Files]:
        stored = StoredRepertoire.open(self.run) if self.run else None
        for damage in self.damages:
            damaged(stored.robot if stored else load_robot(self.repertoire.robot), damage)
        if stored:
            return self.model_copy(update={"run": INNER}), stored.copies()
        repertoire, files = self.repertoire.gather()
        return self.model_copy(update={"repertoire": repertoire}), files

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        if not self.run:
            runner.within(folder, INNER, self.repertoire.model_copy(update={"seed": self.seed, "seeds": 1}))
        repertoire = StoredRepertoire.open(folder.path)
        rows = runner.rows("Damages", partial(self._row, repertoire), self.damages, folder)
        folder.write_table("damages.csv", rows)
        means = {name: float(np.mean([row[name] for row in rows])) for name in rows[0] if name != "damage"}
        return {"damages": rows, "mean": means}

    def _row(self, repertoire: StoredRepertoire, damage: tuple[str, ...]) -> Summary:
        robot, genomes = DamagedRobot(repertoire, damage), repertoire.genomes
        trials = list(robot.trials(self.ite, self.noise, self.seed))
        return {
            "damage": " ".join(damage),
            "before_m_s": robot.speed(genomes[0]),
            "random_m_s": self._random_picks(robot, len(trials)),
            "after_m_s": robot.speed(genomes[best_gait(trials)]),
            "trials": len(trials),
        }

    def _random_picks(self, robot: DamagedRobot, picks: int) -> float:
        """The mean speed reached by keeping the best of so many random gaits, drawn again and again from one pool."""
        rng = np.random.default_rng(self.seed)
        pool = robot.distances(rng.permutation(robot.repertoire.genomes)[: max(RANDOM_POOL, 2 * picks)])
        drawn = rng.permuted(np.tile(pool, (RANDOM_DRAWS, 1)), axis=1)[:, :picks]
        chosen = np.argmax(drawn + self.noise * rng.normal(size=drawn.shape), axis=1)
        return float(drawn[np.arange(RANDOM_DRAWS), chosen].mean()) / robot.episode.seconds
