"""The interface that both engines offer."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from evorobo.brains import CONTROL_RATE, Brain, Floats
from evorobo.errors import InputError
from evorobo.physics.rollout import Rollout
from evorobo.robot import Robot, World, damaged
from evorobo.settings import Settings

SETTLE_SECONDS = 2.0
Rate = Annotated[int, Field(ge=CONTROL_RATE, le=6000, multiple_of=CONTROL_RATE)]  # Steps a second.


class Episode(Settings):
    seconds: float = Field(5.0, ge=0.1, le=600)
    sensor_noise: float = Field(0.0, ge=0, le=10)  # A standard deviation, in each sensor's own unit.
    sensor_delay: float = Field(0.0, ge=0, le=1)  # Seconds, rounded to control ticks.

    @property
    def ticks(self) -> int:
        return round(self.seconds * CONTROL_RATE)

    @property
    def delay_ticks(self) -> int:
        return round(self.sensor_delay * CONTROL_RATE)


class Stepper(Protocol):
    """Robots that the caller moves on, a control tick at a time. Frames include the joints."""

    def reset(self, which: NDArray[np.bool_]) -> None: ...

    def step(self, angles: Floats) -> None:
        """Aims the servos at these angles, (robots, joints), for one tick."""

    def frames(self) -> Floats: ...


class Engine:
    """A robot in a world, ready for episodes. It first holds its standing pose until it has come to rest.

    Given several robots or worlds, episode `i` takes the `i`-th. They must share one tree, and one terrain.
    """

    name: ClassVar[str]
    title: ClassVar[str]  # For figures,
    tag: ClassVar[str]  # and for the columns of tables.
    usual_rate: ClassVar[int]  # Steps a second.
    threadsafe: ClassVar[bool]  # Whether threads can share the engine and run at once. If not, workers are processes.
    batch_size: ClassVar[int]  # A good number of candidates for a search to ask at a time.
    block_size: ClassVar[int]  # So many episodes cost no more than one.
    chunk_size: ClassVar[int]  # A good number of episodes to hand a worker at a time.

    def __init__(
        self,
        robot: Robot | Sequence[Robot],
        world: World | Sequence[World] = World(),
        *,
        rate: int | None = None,
        settle: float = SETTLE_SECONDS,
        clearance: float = 0.0,
    ) -> None:
        self.require()
        robots = [robot] if isinstance(robot, Robot) else list(robot)
        worlds = [world] if isinstance(world, World) else list(world)
        count = max(len(robots), len(worlds))
        if not count or {len(robots), len(worlds)} - {1, count}:
            raise InputError(f"got {len(robots)} robots for {len(worlds)} worlds; give one of either, or equally many")
        if len({_tree(robot) for robot in robots}) > 1 or len({world.terrain for world in worlds}) > 1:
            raise InputError("robots in one batch must share their links, kinds of shape, feet and terrain")
        rate = self.usual_rate if rate is None else rate
        if rate < CONTROL_RATE or rate % CONTROL_RATE:
            raise InputError(f"the step rate must be a multiple of {CONTROL_RATE} Hz, got {rate}")
        self.robots, self.worlds = robots * (count // len(robots)), worlds * (count // len(worlds))
        self.rate = rate
        self.settle_ticks = round(settle * CONTROL_RATE)
        self.clearance = clearance  # How far above the ground the robot is placed.

    @classmethod
    def require(cls) -> None:
        """Refuses if it cannot run here."""

    @property
    def robot(self) -> Robot:
        return self.robots[0]

    def at(self, world: World, rate: int, damage: Sequence[str] = ()) -> Self:
        """The same robot in another world, at another time step, or damaged."""
        return type(self)(damaged(self.robot, damage), world, rate=rate, settle=self.settle_ticks / CONTROL_RATE)

    def run(
        self,
        brain: Brain,
        genomes: NDArray[np.floating],
        episode: Episode = Episode(),
        *,
        seeds: NDArray[np.integer] | None = None,
        joints: bool = False,
    ) -> Rollout:
        """An episode for each genome. `seeds` key the sensor noise; `joints` records the joints too."""
        self._check_count(len(genomes))
        parameters = brain.decode(np.asarray(genomes, float))
        keys = np.asarray(np.zeros(len(parameters)) if seeds is None else seeds, np.uint64)
        joints = joints or brain.senses
        return Rollout(self._run(brain, parameters, episode, keys, joints), len(self.robot.legs), joints)

    def stepper(self, count: int) -> Stepper:
        self._check_count(count)
        return self._stepper(count)

    def _check_count(self, count: int) -> None:
        if count < 1:
            raise InputError("there must be at least one episode")
        if len(self.robots) not in (1, count):
            raise InputError(f"this engine holds {len(self.robots)} robots, so it cannot run {count} episodes")

    def _run(
        self, brain: Brain, parameters: Floats, episode: Episode, keys: NDArray[np.uint64], joints: bool
    ) -> Floats:
        raise NotImplementedError

    def _stepper(self, count: int) -> Stepper:
        raise NotImplementedError


def _tree(robot: Robot) -> object:
    links = tuple((link.parent, *map(type, link.shapes)) for link in robot.links)
    return links, tuple(leg.foot for leg in robot.legs)
