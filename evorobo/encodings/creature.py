"""A creature's genome: a body and a brain that vary together."""

from typing import Annotated, Any, NamedTuple

from numpy.random import Generator
from pydantic import Field

from evorobo.brains import Brain
from evorobo.encodings import BODIES, Body, BodyGenome, Kit
from evorobo.encodings.brain import BrainGenome, BrainKind, random_brain
from evorobo.errors import choose
from evorobo.robot import Array, Robot
from evorobo.settings import Settings

TRIES = 50
FIRST_JOINTS = 3  # A random body is drawn again until it has this many, and is not cut short by the kit's limit.


class _Stored(Settings):
    encoding: str
    body: dict[str, Any]
    brain: Annotated[BrainGenome, Field(discriminator="kind")]


class Built(NamedTuple):
    """Ready for `engine.run(brain, genes[None])`."""

    robot: Robot
    brain: Brain
    genes: Array


class Genome(NamedTuple):
    body: BodyGenome
    brain: BrainGenome

    @property
    def encoding(self) -> str:
        return next(name for name, kind in BODIES.items() if isinstance(self.body, kind))

    def built(self, kit: Kit) -> Built:
        robot = self.body.grown(kit).robot
        return Built(robot, self.brain.brain(robot), self.brain.genes(robot))

    def to_json(self) -> dict[str, Any]:
        return {
            "encoding": self.encoding,
            "body": self.body.model_dump(mode="json"),
            "brain": self.brain.model_dump(mode="json"),
        }

    @staticmethod
    def from_json(values: Any, source: object = "") -> "Genome":
        stored = _Stored.parse(values, source)
        return Genome(choose("encoding", stored.encoding, BODIES).parse(stored.body, source), stored.brain)


def random_creature(encoding: str, brain: BrainKind, kit: Kit, rng: Generator) -> tuple[Genome, Body]:
    for _ in range(TRIES):
        genome = BODIES[encoding].random(rng)
        body = genome.grown(kit)
        if body.hinges >= FIRST_JOINTS and len(body.modules) < kit.max_modules:
            break
    return Genome(genome, random_brain(brain, body.robot, rng)), body


def offspring(parent: Genome, mate: Genome | None, new_body: bool, kit: Kit, rng: Generator) -> tuple[Genome, Body]:
    """Many mutations are silent. For a new body, they pile up until one shows."""
    body = parents_body = parent.body.grown(kit)
    genome = parent.body
    for attempt in range(TRIES if new_body else 0):
        genome = genome.crossed(mate.body, rng) if mate and not attempt else genome.mutated(rng)
        body = genome.grown(kit)
        if body.fingerprint != parents_body.fingerprint:
            break
    brain = parent.brain.fitted(body.robot, rng, mate and mate.brain)
    return Genome(genome, brain.mutated(body.robot, rng)), body
