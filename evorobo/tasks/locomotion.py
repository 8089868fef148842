"""Get as far as possible, with one robot and one kind of brain."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from evorobo.brains import CONTROL_RATE, Brain
from evorobo.physics import Engine, Episode, Rollout
from evorobo.robot import Array, Flat, Robot, Rough
from evorobo.search import Genomes, Scores
from evorobo.search.base import Indices
from evorobo.settings import Settings
from evorobo.tasks.measures import Measure, distance, duty, stumbled

HALVING_OVERLAP = 0.001  # A mean overlap of this share of the robot's size halves a fitness.


class Challenge(Settings):
    """A slightly different world, and time step, in which a gait must do as well."""

    rate: int = Field(240, ge=CONTROL_RATE, le=6000, multiple_of=CONTROL_RATE)
    friction: float = Field(1.0, gt=0, le=3)  # Times the world's.
    bumps: float = Field(0.0, ge=0, le=0.1)  # Flat ground gets bumps this high, in metres.

    def applied(self, engine: Engine) -> Engine:
        world = engine.worlds[0]
        terrain = Rough(height=self.bumps) if self.bumps and isinstance(world.terrain, Flat) else world.terrain
        return engine.at(
            world.model_copy(update={"friction": world.friction * self.friction, "terrain": terrain}), self.rate
        )


CHALLENGES = Challenge(rate=180, friction=0.8), Challenge(rate=360, friction=1.2)


class Locomotion:
    """An episode that blows up is void. With `strict`, so is one in which the robot stumbles."""

    def __init__(
        self,
        engine: Engine,
        brain: Brain,
        episode: Episode = Episode(),
        *,
        fitness: Measure = distance,
        descriptor: Measure = duty,
        strict: bool = False,
        challenges: Sequence[Challenge] = (),
    ) -> None:
        self.engines = [engine, *(challenge.applied(engine) for challenge in challenges)]
        self.brain, self.episode = brain, episode
        self.fitness, self.descriptor, self.strict = fitness, descriptor, strict

    @property
    def challenges(self) -> int:
        return len(self.engines) - 1

    def evaluate(self, genomes: Genomes, seeds: Indices, condition: int = 0) -> Scores:
        rollout = self.engines[condition].run(self.brain, genomes, self.episode, seeds=seeds)
        with np.errstate(invalid="ignore", over="ignore"):  # Episodes that blew up hold any values.
            return Scores(judge(rollout, self.fitness, self.engines[0].robot, self.strict), self.descriptor(rollout))


def judge(rollout: Rollout, measure: Measure, robot: Robot, strict: bool = False) -> Array:
    """Links that passed through each other would have collided, so what they gained is doubted."""
    fitness = measure(rollout)
    overlap = rollout.overlap.mean(axis=1) / robot.size
    doubted = np.minimum(fitness, fitness * 0.5 ** (overlap / HALVING_OVERLAP))
    void = rollout.blown_up | (stumbled(rollout) if strict else False)
    return np.where(void, np.nan, doubted).astype(np.float32)
