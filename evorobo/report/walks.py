"""An episode with what it takes to draw it."""

from typing import NamedTuple

from evorobo.brains import PeriodicGait
from evorobo.physics import Engine, Episode, Rollout
from evorobo.robot import Robot, World
from evorobo.search import Genomes
from evorobo.tasks import distance


class Walk(NamedTuple):
    title: str
    robot: Robot
    world: World
    rollout: Rollout  # Of one episode, with its joints recorded.

    @property
    def speed(self) -> float:
        return 0.0 if self.rollout.blown_up[0] else float(distance(self.rollout)[0]) / self.rollout.seconds

    @property
    def caption(self) -> str:
        return f"{self.title}: {self.speed:.2f} m/s"


def walk(title: str, engine: Engine, genome: Genomes, episode: Episode) -> Walk:
    rollout = engine.run(PeriodicGait(engine.robot), genome[None], episode, joints=True)
    return Walk(title, engine.robot, engine.worlds[0], rollout)
