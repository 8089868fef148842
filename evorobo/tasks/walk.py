"""An episode with what it takes to draw it."""

from typing import NamedTuple

import numpy as np

from evorobo.brains import CONTROL_RATE, Built
from evorobo.physics import BulletEngine, Episode, Rollout, reference_engine
from evorobo.physics.frame import frame_size
from evorobo.physics.reference import settled_reference
from evorobo.physics.surface import starting_height
from evorobo.robot import Array, Robot, World
from evorobo.tasks.measures import distance, tilt
from evorobo.tasks.pace import pace


class Walk(NamedTuple):
    title: str
    robot: Robot
    world: World
    rollout: Rollout  # Of one episode, with its joints recorded.
    in_any_direction: bool = False  # Whether progress counts whichever way it goes, or along x.
    must_stay_up: bool = False  # As in a trial, where scooting on its back earns a robot nothing.

    @property
    def speed(self) -> float:
        speeds = (
            pace(self.rollout) if self.in_any_direction else distance(self.rollout).astype(float) / self.rollout.seconds
        )
        most = 0.0 if self.must_stay_up and tilt(self.rollout)[0] > 90 else np.inf
        return 0.0 if self.rollout.blown_up[0] else min(float(speeds[0]), most)

    @property
    def caption(self) -> str:
        return f"{self.title}: {self.speed:z.2f} m/s" + (
            "" if reference_engine() is BulletEngine else f" ({reference_engine().title})"
        )

    def footfalls(self) -> list[Array]:
        """For each leg, when each spell on the ground starts and ends, in seconds."""
        edges = (np.flatnonzero(np.diff(down, prepend=0, append=0)) for down in self.rollout.stance[0, 1:].T)
        return [ticks.reshape(-1, 2) / CONTROL_RATE for ticks in edges]


def standing(robot: Robot) -> Walk:
    """Of a single frame, as the robot is built."""
    still = Rollout(np.zeros((1, 1, frame_size(robot, joints=True)), np.float32), len(robot.legs))
    still.position[..., 2], still.orientation[..., 3], still.angles[:] = starting_height(robot, World()), 1, robot.rest
    return Walk("", robot, World(), still)


def walk(title: str, built: Built, world: World, episode: Episode, in_any_direction: bool = False) -> Walk:
    """In the reference engine."""
    rollout = settled_reference(built.robot, world).run(built.brain, built.genes[None], episode, joints=True)
    return Walk(title, built.robot, world, rollout, in_any_direction)
