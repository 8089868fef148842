"""An episode with what it takes to draw it."""

from typing import NamedTuple

from evorobo.brains import PeriodicGait
from evorobo.encodings.creature import Built
from evorobo.physics import BulletEngine, Engine, Episode, Reference, Rollout
from evorobo.robot import Robot, World
from evorobo.search import Genomes
from evorobo.tasks import distance
from evorobo.tasks.pace import pace


class Walk(NamedTuple):
    title: str
    robot: Robot
    world: World
    rollout: Rollout  # Of one episode, with its joints recorded.
    in_any_direction: bool = False  # Whether progress counts whichever way it goes, or along x.

    @property
    def speed(self) -> float:
        speeds = (
            pace(self.rollout) if self.in_any_direction else distance(self.rollout).astype(float) / self.rollout.seconds
        )
        return 0.0 if self.rollout.blown_up[0] else float(speeds[0])

    @property
    def caption(self) -> str:
        return f"{self.title}: {self.speed:.2f} m/s" + ("" if Reference is BulletEngine else f" ({Reference.title})")


def walk(title: str, engine: Engine, genome: Genomes, episode: Episode) -> Walk:
    rollout = engine.run(PeriodicGait(engine.robot), genome[None], episode, joints=True)
    return Walk(title, engine.robot, engine.worlds[0], rollout)


def creature_walk(title: str, engine: Engine, creature: Built, episode: Episode) -> Walk:
    rollout = engine.run(creature.brain, creature.genes[None], episode, joints=True)
    return Walk(title, engine.robot, engine.worlds[0], rollout, in_any_direction=True)
