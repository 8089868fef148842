"""A finished repertoire, as the input of another job."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from evorobo.adapt import Model
from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.experiment_file import read_stored
from evorobo.jobs.imported import ImportJob
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.results import CONFIRMATION, ELITES, RepertoireResult
from evorobo.jobs.runner import Runner
from evorobo.robot import Robot
from evorobo.robot.files import NOTES, ROBOT, mesh_files, read_robot
from evorobo.shipped import repertoires
from evorobo.store import EXPERIMENT, SUMMARY, Files, RunFolder

INNER = "repertoire"  # Where a job keeps the repertoire that it uses.
KINDS: dict[str, type[RepertoireJob]] = {"repertoire": RepertoireJob, "import": ImportJob}
NEEDED = EXPERIMENT, SUMMARY, ELITES, ROBOT, NOTES


@dataclass(frozen=True)
class StoredRepertoire(RepertoireResult):
    @staticmethod
    def open(run: str | Path) -> "StoredRepertoire":
        """That of a repertoire run, or the one inside a demo, a recovery or a survey."""
        path = RunFolder.open(run).path
        values = read_stored(path)
        if values.get("seeds", 1) != 1:
            first = path / f"seed-{values.get('seed', 0)}"
            raise InputError(f"{path} holds several seeds; name one, such as {first}")
        if values.get("kind") == "evolution":
            raise InputError(f"{path} holds creatures, not gaits; first run: evorobo repertoire {path}")
        inner = path if values.get("kind") in KINDS else path / INNER
        if not (inner / SUMMARY).exists():
            raise InputError(f"{path} holds no finished repertoire; if it was stopped, run: evorobo resume {path}")
        repertoire = StoredRepertoire(inner)
        if not len(repertoire.genomes):
            raise InputError(f"the repertoire in {path} is empty, as every episode was void")
        return repertoire

    @cached_property
    def job(self) -> RepertoireJob:
        values = read_stored(self.folder)
        return KINDS[values["kind"]].parse(values, self.folder / EXPERIMENT)

    def model(self, workers: int = 1) -> Model:
        job = self.job
        usual = job.measures(self.robot)[1], bool(job.strict), job.challenges or ()
        return Model(self.robot, job.world, job.episode, self.elites, *usual, workers)

    def copies(self) -> Files:
        names = *NEEDED, *mesh_files(self.robot), *([CONFIRMATION] if self.confirmed else [])
        return {f"{INNER}/{name}": (self.folder / name).read_bytes() for name in names}


def check_forward(job: RepertoireJob) -> None:
    if job.descriptor == "position":
        raise InputError("a repertoire of positions is for navigate; recovery needs one of forward gaits")


class RepertoireUser(Job):
    """A job that takes a finished `run`, or else first builds its `repertoire`. That also replaces a shipped run."""

    input_key = "run"

    run: str | None = None
    repertoire: RepertoireJob = RepertoireJob()

    def with_repertoire(self, runner: Runner) -> tuple[Self, Files, Robot, RepertoireJob]:
        """What `gather` returns, with the repertoire's robot and settings to check against."""
        if self.run in repertoires() and "repertoire" in self.model_fields_set:
            return self.model_copy(update={"run": None}).with_repertoire(runner)
        if self.run and self.repertoire != type(self).model_fields["repertoire"].default:
            raise InputError(f"run is {self.run}, so no repertoire is built; build yours first, and give it as run")
        if self.run:
            stored = StoredRepertoire.open(self.run)
            return self.model_copy(update={"run": INNER}), stored.copies(), stored.robot, stored.job
        job, files = self.repertoire.gather(runner)
        return self.model_copy(update={"repertoire": job}), files, read_robot(self.repertoire.robot).robot, job

    def built(self, folder: RunFolder, runner: Runner) -> StoredRepertoire:
        if not self.run:
            runner.within(folder, INNER, self.repertoire.model_copy(update={"seed": self.seed, "seeds": 1}))
        return StoredRepertoire.open(folder.path)
