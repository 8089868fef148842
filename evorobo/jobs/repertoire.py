"""Builds a repertoire of gaits with MAP-Elites, and has PyBullet confirm it."""

import time
from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
from pydantic import Field

from evorobo.brains import PeriodicGait
from evorobo.errors import InputError
from evorobo.jobs import stopping
from evorobo.jobs.base import Job
from evorobo.jobs.checkpoint import Checkpoint
from evorobo.jobs.confirmation import Confirmation
from evorobo.jobs.results import ELITES, METRICS, RepertoireResult
from evorobo.jobs.runner import Runner
from evorobo.physics import ENGINES, Engine, Episode, Reference
from evorobo.robot import Array, Robot, Water, World, damaged, load_robot
from evorobo.robot.files import ROBOT, robot_files
from evorobo.search import Arena, Elites, Grid, MapElites, MapElitesRecipe, Spent, Task, generations
from evorobo.settings import Count, Settings
from evorobo.store import Files, RunFolder, Summary
from evorobo.tasks import Challenge, Locomotion, Measure, distance, usual_challenges
from evorobo.tasks.catalogue import descriptors
from evorobo.tasks.locomotion import lame_challenges
from evorobo.tasks.measures import arc
from evorobo.tasks.shared import Grain
from evorobo.tasks.standing import why_it_falls


class GaitSearch(Settings):
    """MAP-Elites as it suits gaits."""

    bins: int | None = Field(None, ge=2, le=1000)
    fast_parents: float = Field(0.3, ge=0, le=1)
    fresh_parents: float = Field(0.4, ge=0, le=1)
    margin: float = Field(0.04, ge=0)  # A smaller gain is within the noise of physics, and not worth challenging.
    variation: Literal["mixed", "iso-line"] = "mixed"


class RepertoireJob(Job):
    """A setting of None is chosen to fit the robot or the engine, by `fitted`."""

    result, input_key = RepertoireResult, "robot"

    kind: Literal["repertoire"] = "repertoire"
    robot: str = "hexapod"
    evaluations: Count = Field(1_000_000, ge=1, le=10**10)
    engine: Literal["lanes", "bullet"] = "lanes"
    batch_size: Count | None = Field(None, ge=1, le=10**6)
    descriptor: Literal["duty", "orientation", "position"] | None = None
    strict: bool | None = None
    search: GaitSearch = GaitSearch()
    challenges: tuple[Challenge, ...] | None = None
    confirm: Confirmation = Confirmation()
    world: World = World()
    episode: Episode = Episode()

    def fitted(self, robot: Robot) -> Self:
        if all(joint.locked for joint in robot.joints):
            raise InputError(f"robot {robot.name!r} has no joint that moves, so it can have no gait")
        if self.descriptor == "duty" and not robot.legs:
            raise InputError(
                f"robot {robot.name!r} has no legs, so no duty descriptor; choose from: orientation, position"
            )
        walks = bool(robot.legs) and not isinstance(self.world.terrain, Water)
        defaults: dict[str, object] = {"descriptor": "duty" if walks else "orientation", "strict": walks}
        # A robot that finds its way with these gaits is never set back on its feet.
        challenges = usual_challenges(robot) + (
            lame_challenges(robot) if self.descriptor == "position" and walks else ()
        )
        defaults |= {"batch_size": ENGINES[self.engine].batch_size, "challenges": challenges}
        for challenge in self.challenges or ():
            damaged(robot, challenge.damage)
        job = self.model_copy(update={key: value for key, value in defaults.items() if getattr(self, key) is None})
        return job.model_copy(update={"search": self.search.model_copy(update={"bins": job.grid(robot).bins})})

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        robot = load_robot(self.robot)
        job = self.fitted(robot)
        job.algorithm(robot)
        ENGINES[self.engine].require()
        if (
            job.strict
            and robot.legs
            and (problem := why_it_falls(ENGINES[self.engine](robot, World(gravity=self.world.gravity))))
        ):
            raise InputError(f"robot {robot.name!r} does not stand: {problem}. See it with: evorobo check {self.robot}")
        return job.model_copy(update={"robot": ROBOT}), robot_files(robot)

    def descriptor_names(self, robot: Robot) -> list[str]:
        return descriptors(robot, self.episode)[str(self.descriptor)][1]

    def measures(self, robot: Robot) -> tuple[Measure, Measure]:
        """The fitness and the descriptor."""
        return arc if self.descriptor == "position" else distance, descriptors(robot, self.episode)[
            str(self.descriptor)
        ][0]

    def grid(self, robot: Robot) -> Grid:
        dimensions = len(self.descriptor_names(robot))
        return Grid(dimensions, self.search.bins) if self.search.bins else Grid.fitting(dimensions)

    def algorithm(self, robot: Robot) -> MapElites:
        grid = self.grid(robot)
        recipe = MapElitesRecipe.parse(self.search.model_dump() | {"bins": grid.bins, "first_elites": 50}, "search")
        return recipe.build(Arena(PeriodicGait(robot).space, grid.dimensions))

    def task(self, engine: Engine, challenged: bool = False) -> Locomotion:
        fitness, descriptor = self.measures(engine.robot)
        return Locomotion(
            engine,
            PeriodicGait(engine.robot),
            self.episode,
            fitness=fitness,
            descriptor=descriptor,
            strict=bool(self.strict),
            challenges=(challenged and self.challenges) or (),
        )

    def generations(self, algorithm: MapElites, task: Task, spent: Spent = Spent()) -> Iterator[Spent]:
        assert self.batch_size
        budget = {"evaluations": self.evaluations, "batch_size": self.batch_size}
        return generations(algorithm, task, seed=self.seed, spent=spent, **budget)

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        from evorobo.report import curves, style

        robot = load_robot(self.robot)
        algorithm = self.algorithm(robot)
        checkpoint = Checkpoint(folder, algorithm)
        if checkpoint.spent.evaluations < self.evaluations:
            self._search(robot, algorithm, checkpoint, runner)
        folder.write_table(METRICS, checkpoint.metrics)
        folder.write("progress.png", style.png(curves.progress_figure(RepertoireResult(folder.path).metrics)))
        confirmed = self.publish(robot, algorithm.elites(), folder, runner)
        return {"robot": robot.name, "engine": self.engine} | checkpoint.metrics[-1] | confirmed

    def publish(self, robot: Robot, elites: Elites, folder: RunFolder, runner: Runner) -> Summary:
        """Stores, confirms and draws the gaits."""
        folder.write_arrays(ELITES, elites._asdict())
        confirmed = self.confirm.run(elites, self.task(Reference(robot, self.world)), self.seed, folder, runner)
        self._draw(robot, elites, folder)
        return confirmed

    def _search(self, robot: Robot, algorithm: MapElites, checkpoint: Checkpoint, runner: Runner) -> None:
        engine = ENGINES[self.engine]
        task = self.task(engine(robot, self.world), challenged=True)
        first = checkpoint.spent.evaluations
        with (
            runner.progress("Searching", self.evaluations, first) as advance,
            runner.shared(task, Grain.of(engine)) as team,
            stopping.deferred(),
        ):
            advance(first, "compiling, if this is the first run")
            warm_up(team, algorithm.space.genes, runner.workers)
            start, earlier = time.perf_counter(), checkpoint.seconds
            for spent in self.generations(algorithm, team, checkpoint.spent):
                seconds, row = (
                    time.perf_counter() - start,
                    distance_measures(algorithm.archive.fitness[algorithm.archive.filled]),
                )
                checkpoint.record(spent, earlier + seconds, row)
                best = f", best {row['best_m']:.2f} m" if row["cells"] else ""
                advance(spent.evaluations, f"{(spent.evaluations - first) / seconds:,.0f}/s{best}")
            checkpoint.save()

    def _draw(self, robot: Robot, elites: Elites, folder: RunFolder) -> None:
        from evorobo.report import footfalls, maps, style, walks

        figures = {
            "map": maps.map_figure(self.grid(robot), elites, self.descriptor_names(robot)),
        }
        if robot.legs and len(elites.genomes):
            best = walks.walk("Best gait", Reference(robot, self.world), elites.genomes[0], self.episode)
            figures["footfalls"] = footfalls.footfall_figure([best])
        for name, figure in figures.items():
            folder.write(f"{name}.png", style.png(figure))


def warm_up(task: Task, genes: int, workers: int = 1) -> None:
    """Compiles, starts the workers and lets the robots settle, none of which is search."""
    for condition in range(task.challenges + 1):
        task.evaluate(np.zeros((workers, genes)), np.zeros(workers, int), condition)


def distance_measures(distances: Array) -> Summary:
    distances = distances.astype(float)
    return {
        "cells": len(distances),
        "qd_score": float(distances.clip(min=0).sum()),
        "best_m": float(distances.max()) if len(distances) else None,
        "median_m": float(np.median(distances)) if len(distances) else None,
    }
