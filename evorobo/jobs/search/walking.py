"""Locomotion as the task of a search: any robot in any world, with a brain, a fitness and a descriptor by name."""

from functools import partial
from typing import Literal

import numpy as np

from evorobo.brains import Brain, Cpg, PeriodicGait
from evorobo.brains.embodied import Embodied, Ports
from evorobo.encodings.networks import NETWORKS, Network
from evorobo.errors import InputError, choose
from evorobo.jobs.experiment_file import Values, is_label
from evorobo.jobs.runner import Runner
from evorobo.jobs.search.parts import options, settings_of, spelt_out
from evorobo.jobs.user_code import UserMeasure, built_in
from evorobo.physics import ENGINES, Engine, Episode, Rollout
from evorobo.physics.engine import Rate
from evorobo.physics.rollout import frame_size
from evorobo.robot import Robot, World, damaged, load_robot
from evorobo.robot.damage import Damage
from evorobo.search import Vectors
from evorobo.search.space import Space
from evorobo.settings import Settings
from evorobo.tasks import Challenge, Locomotion, Measure, usual_challenges
from evorobo.tasks.catalogue import EXTRAS, descriptors, fitnesses
from evorobo.tasks.locomotion import FINALS


class Walking(Settings):
    robot: str = "hexapod"
    damage: Damage = ()
    fitness: str = "distance"
    descriptor: str | None = None  # By default duty, or with no legs orientation.
    floor: float = 0.0
    strict: bool = False
    engine: Literal["lanes", "bullet"] = "lanes"
    rate: Rate | None = None
    challenges: tuple[Challenge, ...] | None = None
    finals: tuple[Challenge, ...] | None = None  # Challenges that only the best meet, once the search is over.
    damage_tests: tuple[Damage, ...] = ()  # The result is also tried with each of these.
    world: World = World()
    episode: Episode = Episode()


class BipedWalking(Walking):
    """As in Lehman and Stanley (2011), only what happens before a fall counts."""

    robot: str = "biped"
    fitness: str = "upright"
    descriptor: str | None = "path"


class Gait(Settings):
    def brain(self, robot: Robot) -> Brain:
        return PeriodicGait(robot)


class Oscillators(Settings):
    feedback: bool = False

    def brain(self, robot: Robot) -> Brain:
        return Cpg(robot, self.feedback)


WALKING: dict[str, type[Walking]] = {"locomotion": Walking, "biped": BipedWalking}
BRAINS: dict[str, type[Settings]] = {"gait": Gait, "cpg": Oscillators, **NETWORKS}


class Walker:
    def __init__(self, settings: Walking, brain: Values | None, extra: str | None, runner: Runner) -> None:
        self.robot = robot = load_robot(settings.robot)
        if not robot.joints:
            raise InputError(f"robot {robot.name!r} has no joint that moves, so it can have no gait")
        # The lowest of several noisy scores is no fairer than one. A front of speed and cost has no champion.
        challenges = () if settings.episode.sensor_noise else usual_challenges(robot, for_champion=True)
        has_finals = challenges and settings.challenges is None and settings.engine == "lanes" and extra != "cost"
        self.settings = settings = settings.completed(
            descriptor="duty" if robot.legs else "orientation",
            challenges=challenges,
            finals=FINALS if has_finals else (),
        )
        for damage in settings.damage_tests:
            damaged(robot, damage)
        self.brain, self.brain_part = _brain(brain or {"kind": "gait"}, robot, runner)
        self.space: Space = getattr(self.brain, "space", Vectors(self.brain.genes))
        self.extra = choose("need", extra, EXTRAS) if extra else None
        self.fitness = self._measure("fitness", settings.fitness, fitnesses(settings.world), runner)
        named = descriptors(robot, settings.episode)
        self.descriptor = self._measure(
            "descriptor", str(settings.descriptor), {k: v[0] for k, v in named.items()}, runner
        )
        self.labels = named[settings.descriptor][1] if settings.descriptor in named else self._numbered()
        if not self.labels:
            raise InputError(f"robot {robot.name!r} has no legs, so no duty descriptor")

    def _measure(self, key: str, name: str, known: dict[str, Measure], runner: Runner) -> Measure:
        return UserMeasure(key, runner.users(key, name)) if is_label(name) else built_in(key, name, known)

    def _numbered(self) -> list[str]:
        """The user's descriptor shows how many it has, on a robot that stands still."""
        frames = np.zeros((2, self.settings.episode.ticks + 1, frame_size(self.robot, joints=True)), np.float32)
        still = Rollout(frames, len(self.robot.legs))
        still.orientation[..., 3] = 1
        assert isinstance(self.descriptor, UserMeasure)
        with np.errstate(all="ignore"):
            count = np.size(self.descriptor.function(still)) // 2
        return [f"descriptor {n}" for n in range(max(count, 1))]

    def engine(self, kind: type[Engine], damage: tuple[str, ...] = (), rate: int | None = None) -> Engine:
        return kind(damaged(self.robot, self.settings.damage + damage), self.settings.world, rate=rate)

    def task(self, engine: Engine | None = None, finals: bool = False) -> Locomotion:
        """By default that of the search, with its challenges."""
        settings = self.settings
        build = partial(
            Locomotion, fitness=self.fitness, descriptor=self.descriptor, extra=self.extra, strict=settings.strict
        )
        joints = any(isinstance(measure, UserMeasure) for measure in (self.fitness, self.descriptor))
        challenges = () if engine else (settings.finals if finals else settings.challenges) or ()
        engine = engine or self.engine(ENGINES[settings.engine], rate=settings.rate)
        return build(engine, self.brain, settings.episode, challenges=challenges, joints=joints)


def _brain(part: Values, robot: Robot, runner: Runner) -> tuple[Brain, Values]:
    if is_label(part.get("kind")):
        function = runner.users("brain", part["kind"])
        brain = function(robot, **options(part))
        function.require(brain, "think", "wiring", "genes", "memory_size", "senses", "decode")
        return brain, part
    settings = settings_of("brain", part, BRAINS)
    if isinstance(settings, Network):
        return Embodied(robot, settings.net(Ports.of(robot))), spelt_out(part, settings)
    assert isinstance(settings, Gait | Oscillators)
    return settings.brain(robot), spelt_out(part, settings)
