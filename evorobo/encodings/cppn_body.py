"""A CPPN is asked, at each free attachment point, what grows there."""

from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from evorobo.encodings.body import BodyGenome
from evorobo.encodings.cppn import Cppn
from evorobo.encodings.growth import KINDS, Face, Sprout
from evorobo.robot import Array

# Places are from the core. The network sees how far a point is to the side but not which side, so bodies are symmetric.
INPUTS = "bias", "x", "aside", "z", "depth", "ahead", "sideways", "upward", "on_hinge"
OUTPUTS = *KINDS, "nothing"


class _Growing(NamedTuple):
    path: str
    depth: int
    on_hinge: bool


class CppnBody(BodyGenome):
    network: Cppn

    @classmethod
    def random(cls, rng: Generator) -> Self:
        return cls(network=Cppn.random(INPUTS, OUTPUTS, rng, density=0.6, hidden=3))

    def mutated(self, rng: Generator) -> Self:
        return self.model_copy(update={"network": self.network.mutated(rng, sigma=0.4)})

    def crossed(self, mate: Self, rng: Generator) -> Self:
        return self.model_copy(update={"network": self.network.crossed(mate.network, rng)})

    def core_state(self) -> _Growing:
        return _Growing("core", 0, False)

    def sprout(self, state: _Growing, face: Face, place: Array) -> Sprout | None:
        x, y, z = place / 2
        faces = face == "front", face in ("left", "right"), (face == "top") - (face == "bottom")
        votes = self.network(np.array([[1, x, abs(y), z, state.depth / 3, *faces, state.on_hinge]], float))[0, 0]
        if votes.argmax() == len(KINDS):
            return None
        kind, path = KINDS[votes.argmax()], f"{state.path}-{face}"
        return Sprout(kind, f"{kind}{state.depth}.{path}", _Growing(path, state.depth + 1, kind != "brick"))
