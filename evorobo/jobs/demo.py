"""A small repertoire, a broken leg, a recovery, and a report on them."""

from typing import Literal, Self

from pydantic import Field

from evorobo.adapt import Diagnosis
from evorobo.jobs.base import Job
from evorobo.jobs.confirmation import Confirmation
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.results import REPORT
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
    motions: int = Field(24, ge=1, le=2000)  # Of the repertoire, in its report.

    def _repertoire(self) -> RepertoireJob:
        shared = self.model_dump(include={"seed", "evaluations", "engine"})
        return RepertoireJob.parse(shared | {"confirm": Confirmation(random=20, best=10)})

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        damaged(load_robot(self._repertoire().robot), self.damage)
        return self, {}

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        from evorobo.jobs.page.document import Document  # It knows every kind of job, and so this one.

        repertoire = runner.within(folder, INNER, self._repertoire())
        recovery = RecoveryJob(run=str(folder.path), damage=self.damage, seed=self.seed, diagnose=BRIEF)
        summary = {"repertoire": repertoire, "recovery": runner.within(folder, "recovery", recovery)}
        folder.write(REPORT, Document(motions=self.motions).html([(folder, self)], runner))
        return summary
