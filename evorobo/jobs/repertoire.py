"""Builds a repertoire of gaits with MAP-Elites, and has PyBullet confirm it."""

import logging
import time
from collections.abc import Iterator, Sequence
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
from evorobo.physics.engine import Rate
from evorobo.robot import Array, Flat, Robot, Water, World, damaged, load_robot
from evorobo.robot.files import ROBOT, robot_files
from evorobo.search import Arena, Elites, Grid, MapElites, MapElitesRecipe, Spent, Task, generations
from evorobo.search.loop import check_batch, warm_up
from evorobo.settings import Count, Settings
from evorobo.store import Files, RunFolder, Summary
from evorobo.tasks import Challenge, Locomotion, Measure, distance, usual_challenges
from evorobo.tasks.catalogue import descriptors
from evorobo.tasks.locomotion import CHALLENGES, lame_challenges
from evorobo.tasks.measures import arc
from evorobo.tasks.shared import Grain
from evorobo.tasks.standing import why_it_falls

# Legs that sprawl on flat ground stand a coarse first episode, as a gait that is kept has also passed finer ones.
QUICK_RATE = 120
SLACK = 0.012  # m/s. Without it, the lowest of three distances understates a gait by about a tenth.
STILL = 0.002  # Of the robot's size.
POOR = 0.7  # Of the stored distance.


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
    rate: Rate | None = None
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
        for challenge in self.challenges or ():
            damaged(robot, challenge.damage)
        job = self.completed(**self._defaults(robot))
        return job.model_copy(update={"search": self.search.completed(bins=job.grid(robot).bins)})

    def _defaults(self, robot: Robot) -> dict[str, object]:
        engine, challenges = ENGINES[self.engine], usual_challenges(robot)
        walks = bool(robot.legs) and not isinstance(self.world.terrain, Water)
        if walks and self.descriptor == "position":
            challenges += lame_challenges(robot)  # A robot that finds its way is never set back on its feet.
        is_forgiving = walks and isinstance(self.world.terrain, Flat) and challenges == CHALLENGES
        is_quick = is_forgiving and self.engine == "lanes" and self.challenges != ()
        slack = {"slack": round(SLACK * self.episode.seconds, 4)}
        return {
            "descriptor": "duty" if walks else "orientation",
            "strict": walks,
            "rate": QUICK_RATE if is_quick else engine.usual_rate,
            "batch_size": engine.batch_size,
            "challenges": tuple(each if each.damage else each.model_copy(update=slack) for each in challenges),
        }

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        robot = load_robot(self.robot)
        job = self.fitted(robot)
        check_batch(min(job.batch_size or 1, job.evaluations), job.algorithm(robot).space.genes)
        standing = ENGINES[self.engine](robot, World(gravity=self.world.gravity))
        if job.strict and (problem := why_it_falls(standing)):
            raise InputError(f"robot {robot.name!r} does not stand: {problem}. See it with: evorobo check {self.robot}")
        return job.model_copy(update={"robot": ROBOT}), robot_files(robot)

    def descriptor_names(self, robot: Robot) -> list[str]:
        return descriptors(robot, self.episode)[str(self.descriptor)][1]

    def measures(self, robot: Robot) -> tuple[Measure, Measure]:
        """The fitness and the descriptor."""
        descriptor, _ = descriptors(robot, self.episode)[str(self.descriptor)]
        return arc if self.descriptor == "position" else distance, descriptor

    def grid(self, robot: Robot) -> Grid:
        dimensions = len(self.descriptor_names(robot))
        return Grid(dimensions, self.search.bins) if self.search.bins else Grid.fitting(dimensions)

    def algorithm(self, robot: Robot) -> MapElites:
        grid = self.grid(robot)
        recipe = MapElitesRecipe.parse(self.search.model_dump() | {"bins": grid.bins, "first_elites": 50}, "search")
        return recipe.build(Arena(PeriodicGait(robot).space, grid.dimensions))

    def task(self, engine: Engine, challenges: Sequence[Challenge] = ()) -> Locomotion:
        fitness, descriptor = self.measures(engine.robot)
        gait, strict = PeriodicGait(engine.robot), bool(self.strict)
        return Locomotion(
            engine, gait, self.episode, fitness=fitness, descriptor=descriptor, strict=strict, challenges=challenges
        )

    def search_task(self, robot: Robot) -> Locomotion:
        return self.task(ENGINES[self.engine](robot, self.world, rate=self.rate), self.challenges or ())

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
        if len(elites.fitness) and elites.fitness[0] < STILL * robot.size and self.descriptor != "position":
            advice = "If the robot moves some other way, give --descriptor position."
            logging.getLogger("evorobo").warning("No gait gets anywhere along x. %s", advice)
        reference = self.task(Reference(robot, self.world))
        confirmed = self.confirm.run(elites, self.grid(robot), reference, self.seed, folder, runner)
        shares = [confirmed[key] for key in ("kept", "kept_best") if confirmed.get(key) is not None]
        if (kept := min(shares, default=1)) < POOR:
            advice = "Trust only confirmed distances; more evaluations or finer challenges may help."
            logging.getLogger("evorobo").warning("Gaits kept only %.0f%% when confirmed. %s", 100 * kept, advice)
        self._draw(robot, elites, folder)
        return confirmed

    def _search(self, robot: Robot, algorithm: MapElites, checkpoint: Checkpoint, runner: Runner) -> None:
        first = checkpoint.spent.evaluations
        with (
            runner.progress("Searching", self.evaluations, first) as advance,
            runner.shared(self.search_task(robot), Grain.of(ENGINES[self.engine])) as team,
            stopping.deferred(),
        ):
            advance(first, "compiling, if this is the first run")
            warm_up(team, algorithm.space, runner.workers)
            start, earlier = time.perf_counter(), checkpoint.seconds
            for spent in self.generations(algorithm, team, checkpoint.spent):
                seconds, archive = time.perf_counter() - start, algorithm.archive
                row = distance_measures(archive.fitness[archive.filled])
                checkpoint.record(spent, earlier + seconds, row)
                best = f", best {row['best_m']:.2f} m" if row["cells"] else ""
                advance(spent.evaluations, f"{(spent.evaluations - first) / seconds:,.0f}/s{best}")
            checkpoint.save()

    def _draw(self, robot: Robot, elites: Elites, folder: RunFolder) -> None:
        from evorobo.report import footfalls, maps, style, walks

        figures = {"map": maps.map_figure(self.grid(robot), elites, self.descriptor_names(robot))}
        if robot.legs and len(elites.genomes):
            best = walks.walk("Best gait", Reference(robot, self.world), elites.genomes[0], self.episode)
            figures["footfalls"] = footfalls.footfall_figure([best])
        for name, figure in figures.items():
            folder.write(f"{name}.png", style.png(figure))


def distance_measures(distances: Array) -> Summary:
    distances = distances.astype(float)
    return {
        "cells": len(distances),
        "qd_score": float(distances.clip(min=0).sum()),
        "best_m": float(distances.max()) if len(distances) else None,
        "median_m": float(np.median(distances)) if len(distances) else None,
    }
