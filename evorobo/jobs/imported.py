"""Another program's repertoire as a run, with every elite."""

from pathlib import Path
from typing import Literal, Self

import numpy as np

from evorobo.brains import PeriodicGait
from evorobo.errors import InputError
from evorobo.jobs.repertoire import RepertoireJob, distance_measures
from evorobo.jobs.runner import Runner
from evorobo.physics import ENGINES
from evorobo.robot import load_robot
from evorobo.robot.files import read_robot
from evorobo.search import Elites
from evorobo.search.loop import challenged
from evorobo.store import Files, RunFolder, Summary
from evorobo.store.repertoires import Layout, read_repertoire, sort_in_place
from evorobo.tasks.shared import Grain

SOURCE = "source.txt"


class ImportJob(RepertoireJob):
    kind: Literal["import"] = "import"  # type: ignore[assignment]
    source: str
    layout: Layout
    distances: Literal["stored", "simulated"] = "stored"

    def _read(self) -> Elites:
        robot = read_robot(self.robot).robot
        dimensions = len(self.fitted(robot).descriptor_names(robot))
        return read_repertoire(Path(self.source), self.layout, PeriodicGait(robot).genes, dimensions)

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        if self.descriptor == "position":
            raise InputError("only a repertoire of forward gaits can be imported; choose from: duty, orientation")
        self._read()
        job, files = super().gather(runner)
        return job.model_copy(update={"source": SOURCE}), files | {SOURCE: Path(self.source).read_bytes()}

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        robot, (genomes, distances, descriptors) = load_robot(self.robot), self._read()
        if self.distances == "simulated":
            with runner.shared(self.search_task(robot), Grain.of(ENGINES[self.engine])) as task:
                distances = np.nan_to_num(challenged(task, genomes, np.zeros(len(genomes), int)).fitness)
        sort_in_place(elites := Elites(genomes, distances, descriptors))
        made_by = self.engine if self.distances == "simulated" else Path(self.layout).name
        return (
            {"robot": robot.name, "engine": made_by}
            | distance_measures(elites.fitness)
            | self.publish(robot, elites, folder, runner)
        )
