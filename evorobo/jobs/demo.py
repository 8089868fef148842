"""A small repertoire, a broken leg and a recovery."""

from typing import Literal, Self

from evorobo.adapt import Diagnosis
from evorobo.jobs.base import Job
from evorobo.jobs.confirmation import Confirmation
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.runner import Runner
from evorobo.jobs.stored_repertoire import INNER
from evorobo.robot import damaged, load_robot
from evorobo.robot.damage import Damage
from evorobo.settings import Count
from evorobo.store import Files, RunFolder, Summary

BRIEF = Diagnosis(rescored=1000, evaluations=10_000, revisions=0)


class DemoJob(Job):
    kind: Literal["demo"] = "demo"
    evaluations: Count = 80_000
    engine: Literal["lanes", "bullet"] = "lanes"
    damage: Damage = ("lose:3",)

    def _repertoire(self) -> RepertoireJob:
        shared = self.model_dump(include={"seed", "evaluations", "engine"})
        return RepertoireJob.parse(shared | {"confirm": Confirmation(random=20, best=10)})

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        damaged(load_robot(self._repertoire().robot), self.damage)
        return self, {}

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        repertoire = runner.within(folder, INNER, self._repertoire())
        recovery = RecoveryJob(run=str(folder.path), damage=self.damage, seed=self.seed, diagnose=BRIEF)
        return {"repertoire": repertoire, "recovery": runner.within(folder, "recovery", recovery)}
