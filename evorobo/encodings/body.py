"""What every body encoding offers, and the dice that they share."""

from collections.abc import Sequence
from typing import Any, Self, TypeVar

from numpy.random import Generator

from evorobo.encodings.growth import Body, Face, Sprout, grow
from evorobo.encodings.kit import Kit
from evorobo.robot import Array
from evorobo.settings import Settings

T = TypeVar("T")


class BodyGenome(Settings):
    """Immutable, and stored as JSON. Variation may give any genome of the kind: growth keeps the body valid."""

    @classmethod
    def random(cls, rng: Generator) -> Self:
        raise NotImplementedError

    def mutated(self, rng: Generator) -> Self:
        raise NotImplementedError

    def crossed(self, mate: Self, rng: Generator) -> Self:
        raise NotImplementedError

    def core_state(self) -> Any:
        raise NotImplementedError

    def sprout(self, state: Any, face: Face, place: Array) -> Sprout | None:
        """What grows at this face, which lies at `place` in lengths of the core, of the module with this state."""
        raise NotImplementedError

    def grown(self, kit: Kit = Kit()) -> Body:
        return grow(kit, self.core_state(), self.sprout)


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def new_name(rng: Generator) -> str:
    """A gene's name, by which a brain finds it again in a child."""
    return "".join(pick(rng, "bdfgklmnprstvz") + pick(rng, "aeiou") for _ in range(4))
