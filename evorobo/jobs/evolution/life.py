"""One creature's life: it is born, grows its body, and learns to move it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evorobo.encodings import Body, Kit
from evorobo.encodings.brain import BrainKind
from evorobo.encodings.creature import Genome, offspring, random_creature
from evorobo.encodings.morphology import traits
from evorobo.physics import Engine, Episode
from evorobo.robot import World
from evorobo.search.learning import learn
from evorobo.store.creatures import Creature
from evorobo.tasks import Challenge, Locomotion, Measure
from evorobo.tasks.pace import FITNESS, forward, forward_pace, pace

NEW_BODIES, CROSSOVER = 0.85, 0.25  # Shares of all children, and of those with a new body.


class Birth(NamedTuple):
    number: int
    generation: int
    episodes: int
    parents: tuple[Creature, ...] = ()  # None, or a parent and a mate that it may use.
    given: Genome | None = None  # Instead of parents. With neither, the creature is random.


@dataclass(frozen=True)
class Habitat:
    """All that a worker needs to know. A life depends on this and on its birth alone."""

    seed: int
    encoding: str
    brain: BrainKind
    kit: Kit
    inherits_learning: bool
    engine: type[Engine]
    world: World
    episode: Episode
    fitness: Measure
    challenges: tuple[Challenge, ...]

    @property
    def pace(self) -> Measure:
        """The speed to report. Where the fitness has a direction, so has this."""
        return forward_pace if self.fitness is forward else pace

    def live(self, birth: Birth) -> Creature:
        rng = np.random.default_rng([self.seed, birth.generation, birth.number + 1])
        genome, body, (parent, mate) = self._conceive(birth, rng)
        robot, engine = body.robot, self.engine(body.robot, self.world)
        task = Locomotion(
            engine,
            genome.brain.brain(robot),
            self.episode,
            fitness=self.fitness,
            descriptor=self.pace,
            joints=self.fitness not in FITNESS.values(),
            challenges=self.challenges,
        )
        learned = learn(task, genome.brain.genes(robot), birth.episodes, rng)
        is_void = math.isnan(learned.fitness)
        return Creature(
            number=birth.number,
            generation=birth.generation,
            parent=parent.number if parent else None,
            mate=mate.number if mate else None,
            body_born=parent.body_born if parent and parent.body == body.fingerprint else birth.generation,
            body=body.fingerprint,
            fitness=None if is_void else learned.fitness,
            speed_m_s=None if is_void else float(learned.descriptors),
            episodes=birth.episodes,
            challenges=learned.challenges,
            traits=traits(body),
            genome=genome,
            learned=genome._replace(brain=genome.brain.with_genes(robot, learned.genome)),
        )

    def _conceive(
        self, birth: Birth, rng: np.random.Generator
    ) -> tuple[Genome, Body, tuple[Creature | None, Creature | None]]:
        if birth.given:
            body = birth.given.body.grown(self.kit)
            return birth.given._replace(brain=birth.given.brain.fitted(body.robot, rng)), body, (None, None)
        if not birth.parents:
            return *random_creature(self.encoding, self.brain, self.kit, rng), (None, None)
        parent, new_body = birth.parents[0], rng.random() < NEW_BODIES
        mate = birth.parents[1] if new_body and rng.random() < CROSSOVER else None
        return *offspring(self._legacy(parent), mate and self._legacy(mate), new_body, self.kit, rng), (parent, mate)

    def _legacy(self, creature: Creature) -> Genome:
        return creature.learned if self.inherits_learning else creature.genome
