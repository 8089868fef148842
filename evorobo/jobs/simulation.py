"""Plays given gaits, with no search and no run folder."""

from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from evorobo.brains import PeriodicGait, tripod
from evorobo.errors import InputError
from evorobo.jobs.workers import in_processes
from evorobo.physics import ENGINES, Episode, Rollout
from evorobo.robot import Array, Robot, World, damaged, load_robot
from evorobo.robot.damage import Damage
from evorobo.search import Genomes
from evorobo.settings import Settings
from evorobo.store import Summary, read_gaits
from evorobo.tasks import distance, duty
from evorobo.tasks.measures import stumbled


class Simulation(Settings):
    robot: str = "hexapod"
    damage: Damage = ()
    seed: int = 0  # The periodic gait uses no sensor, so nothing here is random.
    engine: Literal["lanes", "bullet"] = "lanes"
    world: World = World()
    episode: Episode = Episode()

    def run(self, gait: str | Path | ArrayLike, workers: int) -> Rollout:
        robot = load_robot(self.robot)
        brain, genomes = PeriodicGait(robot), _genomes(gait, robot)
        brain.decode(genomes)  # Refuses bad genomes before any worker starts.
        engine = ENGINES[self.engine](damaged(robot, self.damage), self.world)
        chunks = np.array_split(genomes, 1 if engine.threadsafe else min(workers, len(genomes)))
        parts = in_processes(lambda chunk: engine.run(brain, chunk, self.episode, joints=True).frames, chunks, workers)
        return Rollout(np.concatenate(list(parts)), len(robot.legs))


def _genomes(gait: str | Path | ArrayLike, robot: Robot) -> Genomes:
    if not isinstance(gait, str | Path):
        return np.atleast_2d(np.asarray(gait, float))
    if gait == "tripod":
        return tripod(robot)[None]
    if not Path(gait).is_file():
        raise InputError(f"no gait {str(gait)!r}; give the path of a file with a genome a line, or: tripod")
    return read_gaits(Path(gait), PeriodicGait(robot).genes)


def summarise(rollout: Rollout) -> Summary:
    """Lists with an entry for each genome, which is None if its episode blew up."""
    measures: dict[str, Array] = {
        "distance_m": distance(rollout),
        "duty": duty(rollout),
        "energy_j": rollout.energy[:, -1],
    }
    columns = {name: values.tolist() for name, values in measures.items()} | {"stumbled": stumbled(rollout).tolist()}
    void = rollout.blown_up
    return {name: [None if bad else v for v, bad in zip(values, void, strict=True)] for name, values in columns.items()}
