"""Finds a gait that works on a robot that is damaged, or otherwise unlike its model, in a few trials."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, Self, get_args

import numpy as np

from evorobo.adapt import Model
from evorobo.errors import InputError
from evorobo.export.player_export import commands_file, farthest
from evorobo.jobs.experiment_file import is_label
from evorobo.jobs.recovery import manual
from evorobo.jobs.recovery.journal import JOURNAL, Journal, Undo
from evorobo.jobs.recovery.methods import Adapted, AdaptingJob, MethodName, number_of
from evorobo.jobs.recovery.real import RealRobot
from evorobo.jobs.recovery.simulated import SimulatedRobot
from evorobo.jobs.results import TRIALS, RecoveryResult
from evorobo.jobs.runner import Runner
from evorobo.jobs.stored_repertoire import INNER, StoredRepertoire, check_forward
from evorobo.physics import Episode, Reference
from evorobo.report.walks import Walk
from evorobo.robot import damaged
from evorobo.robot.damage import Damage
from evorobo.robot.reality import NamedReality, Reality
from evorobo.robot.servo_bus import ServoBus
from evorobo.search import Genomes
from evorobo.store import Files, RunFolder, Summary, gait_text

SERVOS, TRIED, BELIEFS = "servos.toml", "tried.txt", "beliefs.json"
POOR = 0.5  # Of the stored distance.


class RecoveryJob(AdaptingJob):
    result, input_key = RecoveryResult, "run"

    kind: Literal["recovery"] = "recovery"
    run: str
    damage: Damage = ()
    reality: NamedReality | None = None
    trial: str | None = None  # The label of the user's function, which stands for a real robot.
    manual: bool = False
    servos: str | None = None
    method: MethodName | None = None
    animation: bool = True

    @property
    def is_real(self) -> bool:
        return self.manual or self.trial is not None

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        repertoire = StoredRepertoire.open(self.run)
        if [bool(self.damage or self.reality), self.manual, self.trial is not None].count(True) != 1:
            raise InputError(
                "give damage or a reality for trials in PyBullet, or else either trial or manual for a real robot"
            )
        check_forward(repertoire.job)
        damaged(repertoire.robot, self.damage)
        if self.trial and not is_label(self.trial):
            raise InputError(f"no trial {self.trial!r}; give FILE.py:FUNCTION")
        earlier = Path(self.run, SERVOS)
        servos = self.servos or (str(earlier) if earlier.exists() else None)
        ServoBus.of(repertoire.robot, servos)
        # Settings for one method alone name that method.
        tuned = [name for name in get_args(MethodName) if getattr(self, name) != type(self).model_fields[name].default]
        method = self.method or (tuned[0] if len(tuned) == 1 else None if self.is_real else "diagnose")
        chosen = {"run": INNER, "servos": servos and SERVOS, "method": method}
        files = {SERVOS: Path(servos).read_bytes()} if servos else {}
        return self.model_copy(update=chosen), repertoire.copies() | files

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        repertoire = StoredRepertoire.open(self.run)
        model, bus = repertoire.model(runner.workers), ServoBus.of(repertoire.robot, self.servos)
        if self.is_real:
            robot = RealRobot(model.robot, model.episode, bus, farthest(model.robot, model.elites))
            adapted, walks = self._on_real_robot(robot, model, folder, runner), []
            speeds = _measured_speeds(adapted, model)
        else:
            adapted = self._in_pybullet(model, runner)
            walks = self.walks(model, adapted.genome, model.episode)
            speeds = {
                f"{when}_m_s": walk.speed for when, walk in zip(("intact", "before", "after"), walks, strict=True)
            }
        trials = adapted.trials
        rows = [
            {"trial": n, "gait": number_of(trial.genome, model), "expected_m": expected}
            | {"measured_m": trial.measurement.walked, "turned_over": int(trial.measurement.turned_over)}
            for n, (trial, expected) in enumerate(zip(trials.done, trials.expected, strict=True), 1)
        ]
        if number_of(adapted.genome, model) == 0 and trials.distances.max() < POOR * model.elites.fitness[0]:
            advice = "a larger repertoire" if adapted.method == "diagnose" else "--method diagnose"
            logging.getLogger("evorobo").warning("No trial beat the intact robot's best gait. Try %s.", advice)
        folder.write_table(TRIALS, rows)
        folder.write(TRIED, gait_text(trials.genomes).encode())
        if adapted.findings.beliefs:
            folder.write_json(BELIEFS, adapted.findings.beliefs)
        folder.write("gait.txt", gait_text(adapted.genome[None]).encode())
        folder.write("gait.csv", commands_file(model.robot, model.episode, bus, adapted.genome))
        self._draw(repertoire, adapted, walks, folder, runner)
        return (
            {"damage": list(self.damage), "method": adapted.method}
            | {"engine": "manual" if self.manual else Path(self.trial or Reference.name).name, "trials": len(rows)}
            | {"trial_seconds": len(rows) * model.episode.seconds, "computing_seconds": adapted.computing_seconds}
            | speeds
            | (adapted.findings.summary or {})
            | {"gait": number_of(adapted.genome, model), "genome": adapted.genome.tolist()}
        )

    def simulated(self, model: Model) -> SimulatedRobot:
        return SimulatedRobot(model.robot, model.world, self.damage, self.noisy(self.reality or Reality()))

    def _in_pybullet(self, model: Model, runner: Runner) -> Adapted:
        assert self.method
        with runner.progress("Trials", self.trials or getattr(self, self.method).max_trials) as advance:
            walk = self.in_simulation(self.simulated(model), model.episode, lambda count: advance(count, "at most"))
            return self.adapted(self.method, model, walk)

    def _on_real_robot(self, robot: RealRobot, model: Model, folder: RunFolder, runner: Runner) -> Adapted:
        function = runner.users("trial", self.trial) if self.trial else None
        measure = (
            (lambda _, genome: robot.measure(function, genome)) if function else partial(manual.ask, robot, folder)
        )
        while True:
            with suppress(Undo):
                adapted = self.adapted(self.method, model, Journal(folder, measure).walk)
                if adapted.trials.done:
                    return adapted
                folder.remove(JOURNAL)
                raise InputError(f"no gait was measured; start again with: evorobo resume {folder.path}")

    def walks(self, model: Model, genome: Genomes, episode: Episode) -> list[Walk]:
        """The best gait on the model and on the robot of the trials, and the gait that was chosen."""
        intact, tried, best = SimulatedRobot(model.robot, model.world), self.simulated(model), model.elites.genomes[0]
        titles = ("Intact", "Damaged", "Recovered") if self.damage else ("Model", "Reality", "Adapted")
        shown = zip(titles, (intact, tried, tried), (best, best, genome), strict=True)
        return [robot.walk(title, gait, episode) for title, robot, gait in shown]

    def _draw(
        self, repertoire: StoredRepertoire, adapted: Adapted, walks: list[Walk], folder: RunFolder, runner: Runner
    ) -> None:
        from evorobo.report.animation import gif
        from evorobo.report.footfalls import footfall_figure
        from evorobo.report.style import png
        from evorobo.report.trials import trials_figure

        grid = repertoire.job.grid(repertoire.robot)
        folder.write("trials.png", png(trials_figure(grid, repertoire.elites, adapted.trials, adapted.findings)))
        if walks and repertoire.robot.legs:
            folder.write("footfalls.png", png(footfall_figure(walks)))
        if walks and self.animation:
            with runner.progress("Drawing", 1) as advance:
                folder.write("walk.gif", gif(walks, runner.workers))
                advance(1, "animation")


def _measured_speeds(adapted: Adapted, model: Model) -> Summary:
    """A real robot has no noise-free episode to give."""
    speeds = adapted.trials.distances / model.episode.seconds
    began_with_best = number_of(adapted.trials.genomes[0], model) == 0
    return {"before_m_s": float(speeds[0]) if began_with_best else None, "after_m_s": float(np.max(speeds))}
