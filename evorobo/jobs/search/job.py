"""Runs one algorithm on one task, scores its result again on a common grid, and has PyBullet confirm a robot's."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field

from evorobo.errors import InputError
from evorobo.jobs import stopping
from evorobo.jobs.base import Job
from evorobo.jobs.checkpoint import Checkpoint
from evorobo.jobs.confirmation import kept, real_distances
from evorobo.jobs.experiment_file import is_label
from evorobo.jobs.results import ELITES, METRICS, SearchResult
from evorobo.jobs.runner import Runner
from evorobo.jobs.search.parts import Part, options, settings_of, spelt_out
from evorobo.jobs.search.problem import Problem, pose
from evorobo.jobs.search.users_algorithm import UsersAlgorithm
from evorobo.jobs.search.walking import WALKING, Walker
from evorobo.physics import Reference
from evorobo.robot.files import ROBOT, robot_files
from evorobo.search import Algorithm, Elites, Task, generations
from evorobo.search.algorithms import ALGORITHMS
from evorobo.search.archive import Cells
from evorobo.search.finals import after_finals
from evorobo.search.loop import check_batch, warm_up
from evorobo.search.record import Recorded
from evorobo.search.rescoring import Rescoring
from evorobo.settings import Count
from evorobo.store import Files, RunFolder, Summary
from evorobo.tasks.shared import Grain

FEW = 10  # Episodes in PyBullet that take less time than starting workers.


class SearchJob(Job):
    result = SearchResult

    kind: Literal["search"] = "search"
    task: Part = Field(default_factory=lambda: {"kind": "locomotion"})
    brain: Part | None = None
    algorithm: Part = Field(default_factory=lambda: {"kind": "map-elites"})
    evaluations: Count = Field(100_000, ge=1, le=10**10)  # At most: only whole batches are run.
    target: float | None = None  # By default the task's own, unless the algorithm is to fill a map.
    patience: Count | None = Field(None, ge=1)  # Evaluations without a gain in what is watched.
    watch: Literal["best", "qd_score"] = "best"
    rescore: Rescoring = Rescoring()
    confirm: int = Field(5, ge=0, le=10_000)  # So many of a robot's best run in PyBullet.
    pictures: bool = True

    def prepared(self, runner: Runner) -> tuple[Problem, Algorithm]:
        if is_label(self.algorithm.get("kind")):
            maker = runner.users("algorithm", self.algorithm["kind"])
            problem = pose(self.task, self.brain, getattr(maker.function, "needs", None), runner)
            return problem, UsersAlgorithm(maker, problem.arena, options(self.algorithm))
        recipe = settings_of("algorithm", self.algorithm, ALGORITHMS)
        problem = pose(self.task, self.brain, recipe.extra(), runner)
        problem.parts["algorithm"] = spelt_out(self.algorithm, recipe)
        return problem, recipe.build(problem.arena)

    def walker_to_film(self) -> Walker:
        """The measures play no part in a film, so the user's own are not needed."""
        task = self.task | {"fitness": "distance", "descriptor": "orientation"}
        return Walker(settings_of("task", task, WALKING), self.brain, None, Runner(1, False))

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        problem, algorithm = self.prepared(runner)
        self.rescore.tessellation(problem.arena.dimensions)
        check_batch(algorithm.batch_size, problem.arena.space.genes)
        if self.evaluations < algorithm.batch_size:
            raise InputError(
                f"evaluations must be at least one batch of this algorithm, which is {algorithm.batch_size}"
            )
        if problem.is_noisy and (self.target is not None or self.patience):
            raise InputError(
                "on a noisy task one lucky score would decide a target or a patience; give only evaluations"
            )
        fills_a_map = issubclass(ALGORITHMS.get(self.algorithm["kind"], object), Cells)
        target = None if problem.is_noisy or fills_a_map else problem.benchmark.target
        job = self.model_copy(update=problem.parts).completed(target=target)
        if not problem.walker:
            return job, {}
        return job.model_copy(update={"task": job.task | {"robot": ROBOT}}), robot_files(problem.walker.robot)

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        problem, algorithm = self.prepared(runner)
        record = Recorded(algorithm, problem.arena, self.rescore.tessellation(problem.arena.dimensions))
        checkpoint, walker = Checkpoint(folder, record), problem.walker
        with problem.shared(runner) as task:
            self._search(record, task, problem, checkpoint, runner)
            elites = algorithm.elites() if problem.is_noisy else record.elites()
            rescored = self.rescore.summary(elites.genomes, task, problem.arena, problem.is_noisy, self.seed)
        if walker and walker.settings.finals and len(elites.fitness):
            elites = after_finals(elites, walker.task(finals=True), problem.arena.floor)
            rescored["best"] = float(elites.fitness[0])
        folder.write_arrays(ELITES, elites._asdict())
        folder.write_table(METRICS, checkpoint.metrics)
        if len(elites.fitness) and not rescored["qd_score"]:
            logging.getLogger("evorobo").warning(
                "No fitness exceeds task.floor, on which qd_score and cma-mae rest; lower it."
            )
        if self.pictures:
            self._draw(problem, record, elites, folder)
        stopped = self._reason_to_stop(record)
        summary: Summary = {
            "task": Path(self.task["kind"]).name,
            "algorithm": Path(self.algorithm["kind"]).name,
            "stopped": stopped,
        }
        summary |= {key: checkpoint.metrics[-1][key] for key in ("evaluations", "challenges", "search_seconds")}
        summary |= {"elites": len(elites.fitness)} | rescored
        goal = problem.benchmark.target if self.target is None else self.target
        if goal is not None and not problem.is_noisy:
            summary["solved"] = record.has_reached(goal)
        if walker and self.confirm and len(elites.fitness):
            summary |= self._confirmed(walker, elites, runner)
        return summary

    def _reason_to_stop(self, record: Recorded) -> str | None:
        if self.target is not None and record.has_reached(self.target):
            return "target"
        if self.patience and record.evaluations - record.last_gains[self.watch == "qd_score"] >= self.patience:
            return "stagnation"
        return "budget" if record.evaluations + record.batch_size > self.evaluations else None

    def _search(self, record: Recorded, task: Task, problem: Problem, checkpoint: Checkpoint, runner: Runner) -> None:
        batches = generations(
            record, task, evaluations=10**18, batch_size=record.batch_size, seed=self.seed, spent=checkpoint.spent
        )
        with (
            runner.progress("Searching", self.evaluations, record.evaluations) as advance,
            stopping.deferred(),
            _saving(checkpoint, record),
        ):
            warm_up(task, problem.arena.space)
            start = time.perf_counter() - checkpoint.seconds
            while not self._reason_to_stop(record):
                spent, row = next(batches), record.measures()
                checkpoint.record(spent, time.perf_counter() - start, row)
                advance(spent.evaluations, "" if row["best"] is None else f"best {row['best']:.4g}")

    def _confirmed(self, walker: Walker, elites: Elites, runner: Runner) -> Summary:
        """The gait that does best in PyBullet is the one that meets the damage."""
        alone = runner if self.confirm > FEW else Runner(1, False)

        def in_pybullet(genomes: np.ndarray, damage: tuple[str, ...] = ()) -> np.ndarray:
            with alone.shared(walker.task(walker.engine(Reference, damage)), Grain.of(Reference)) as task:
                return real_distances(task, genomes)

        with runner.progress("Confirming", 1) as advance:
            real = in_pybullet(elites.genomes[: self.confirm])
            champion = int(real.argmax())
            after = [in_pybullet(elites.genomes[[champion]], damage)[0] for damage in walker.settings.damage_tests]
            advance(1, f"in {Reference.title}")
        summary = {
            "confirmed_by": Reference.name,
            "champion": champion,
            "confirmed_best": float(real[champion]),
            "kept": kept(elites.fitness[: len(real)], real),
        }
        return summary | ({"after_damage": float(np.mean(after))} if after else {})

    def _draw(self, problem: Problem, record: Recorded, elites: Elites, folder: RunFolder) -> None:
        from evorobo.report import curves, style, visits

        folder.write("progress.png", style.png(curves.search_figure(SearchResult(folder.path).metrics)))
        figure = visits.visits_figure(record.visits, elites, problem.labels, problem.benchmark.walls)
        folder.write("behaviours.png", style.png(figure))
        if "cost" in self.algorithm.get("objectives", ()) and len(elites.fitness):
            scores = problem.task.evaluate(elites.genomes, np.arange(len(elites.genomes)))
            rows = [
                {"elite": n, "fitness": f, "cost": c}
                for n, (f, c) in enumerate(zip(elites.fitness, scores.extra[:, 0], strict=True))
            ]
            folder.write_table("costs.csv", rows)
            folder.write("front.png", style.png(curves.front_figure(elites.fitness, scores.extra[:, 0])))


@contextmanager
def _saving(checkpoint: Checkpoint, record: Recorded) -> Iterator[None]:
    """Also when the user's function fails, unless that left the algorithm halfway through a change."""
    try:
        yield
    except InputError as error:
        if checkpoint.metrics and not record.is_being_told:
            checkpoint.save()
        raise InputError(
            f"{error}. Once that is mended, go on with: evorobo resume {checkpoint.folder.path} --code FILE.py:NAME"
        ) from error
    checkpoint.save()
