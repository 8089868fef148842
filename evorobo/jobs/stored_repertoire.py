"""A finished repertoire, as the input of another job."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evorobo.errors import InputError
from evorobo.jobs.experiment_file import read_experiment
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.results import ELITES, RepertoireResult
from evorobo.robot.files import NOTES, ROBOT
from evorobo.store import EXPERIMENT, SUMMARY, Files, RunFolder

INNER = "repertoire"  # Where a job keeps the repertoire that it uses.
NEEDED = EXPERIMENT, SUMMARY, ELITES, ROBOT, NOTES


@dataclass(frozen=True)
class StoredRepertoire(RepertoireResult):
    @staticmethod
    def open(run: str | Path) -> "StoredRepertoire":
        """That of a repertoire run, or the one inside a demo, a recovery or a survey."""
        path = RunFolder.open(run).path
        values = read_experiment(path / EXPERIMENT)
        if values.get("seeds", 1) != 1:
            first = path / f"seed-{values.get('seed', 0)}"
            raise InputError(f"{path} holds several seeds; name one, such as {first}")
        if values.get("kind") == "evolution":
            raise InputError(f"{path} holds creatures, not gaits; first run: evorobo repertoire {path}")
        inner = path if values.get("kind") == "repertoire" else path / INNER
        if not (inner / SUMMARY).exists():
            raise InputError(f"{path} holds no finished repertoire; if it was stopped, run: evorobo resume {path}")
        repertoire = StoredRepertoire(inner)
        if not len(repertoire.genomes):
            raise InputError(f"the repertoire in {path} is empty, as every episode was void")
        return repertoire

    @cached_property
    def job(self) -> RepertoireJob:
        return RepertoireJob.parse(read_experiment(self.folder / EXPERIMENT), self.folder / EXPERIMENT)

    def copies(self) -> Files:
        return {f"{INNER}/{name}": (self.folder / name).read_bytes() for name in NEEDED}
