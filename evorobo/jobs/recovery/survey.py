"""Methods of adaptation side by side, on each damage in each reality, with one repertoire and the same noise."""

import itertools
from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field

from evorobo.adapt import Model
from evorobo.brains import tripod
from evorobo.errors import choose
from evorobo.jobs.recovery.methods import AdaptingJob, MethodName
from evorobo.jobs.recovery.simulated import SimulatedRobot
from evorobo.jobs.runner import Runner
from evorobo.jobs.stored_repertoire import RepertoireUser, check_forward
from evorobo.physics import Reference
from evorobo.robot import damaged
from evorobo.robot.damage import Damage
from evorobo.robot.reality import PRESETS, Reality
from evorobo.store import Files, RunFolder, Summary

Case = tuple[str, tuple[str, ...]]


class SurveyJob(RepertoireUser, AdaptingJob):
    kind: Literal["survey"] = "survey"
    damages: tuple[Damage, ...] = Field(((),), min_length=1)
    realities: tuple[str, ...] = Field(("model",), min_length=1)
    methods: tuple[MethodName, ...] = Field(("random", "ite"), min_length=1)

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        job, files, robot, repertoire = self.with_repertoire(runner)
        check_forward(repertoire)
        for damage in self.damages:
            damaged(robot, damage)
        for name in self.realities:
            choose("reality", name, PRESETS)
        return job, files

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        cases = list(itertools.product(self.realities, self.damages))
        rows = runner.rows("Cases", partial(self._row, self.built(folder, runner).model()), cases, folder)
        folder.write_table("damages.csv", rows)
        columns = {name: [row[name] for row in rows] for name, value in rows[0].items() if not isinstance(value, str)}
        return {
            "engine": Reference.name,
            "damages": rows,
            "mean": {name: float(np.mean(column)) for name, column in columns.items()},
            "median": {name: float(np.median(column)) for name, column in columns.items()},
        }

    def _row(self, model: Model, case: Case) -> Summary:
        """Each case computes on one core."""
        name, damage = case
        reality = self.noisy(Reality.parse(PRESETS[name] | {"seed": self.seed}))
        robot = SimulatedRobot(model.robot, model.world, damage, reality)
        gaits = ({"tripod": tripod(model.robot)} if model.robot.legs else {}) | {"before": model.elites.genomes[0]}
        row: Summary = {"damage": " ".join(damage) or "none", "reality": name}
        row |= {f"{key}_m_s": robot.walk("", genome, model.episode).speed for key, genome in gaits.items()}
        for method in self.methods:
            adapted = self.adapted(method, model, self.in_simulation(robot, model.episode))
            row[f"{method}_m_s"] = robot.walk("", adapted.genome, model.episode).speed
            row |= {f"{method}_trials": len(adapted.trials.done), f"{method}_seconds": adapted.computing_seconds}
            if method == "diagnose" and adapted.findings.summary:
                verdict = adapted.findings.summary["diagnosis"][0]
                row |= {"diagnosis": verdict["damage"], "chance": verdict["chance"]}
        return row
