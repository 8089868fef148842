"""Compositional pattern-producing networks (Stanley, 2007), varied by NEAT's operators."""

import zlib
from collections.abc import Callable, Sequence
from typing import Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from evorobo.encodings.body import pick
from evorobo.errors import InputError
from evorobo.robot import Array
from evorobo.settings import Settings

Activation = Literal["sine", "gauss", "tanh", "abs", "linear"]
ACTIVATIONS: dict[Activation, Callable[[Array], Array]] = {
    "sine": lambda x: np.sin(2 * x),
    "gauss": lambda x: 2 * np.exp(-x * x) - 1,
    "tanh": np.tanh,
    "abs": np.abs,
    "linear": lambda x: x,
}
MAX_WEIGHT, MAX_HIDDEN = 3.0, 16


class Connection(Settings):
    source: str
    target: str
    weight: float = Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)


class Cppn(Settings):
    """Connections run forward through inputs, hidden nodes and outputs, in the order listed. Outputs are plain sums.

    A node is named after the connection that it split, so the same innovation has the same name in every lineage.
    """

    inputs: tuple[str, ...]
    hidden: tuple[tuple[str, Activation], ...] = ()
    outputs: tuple[str, ...]
    connections: tuple[Connection, ...]

    @property
    def nodes(self) -> list[str]:
        return [*self.inputs, *(name for name, _ in self.hidden), *self.outputs]

    @property
    def weights(self) -> Array:
        return np.array([connection.weight for connection in self.connections])

    def _possible(self) -> list[tuple[str, str]]:
        nodes = self.nodes
        return [
            (a, b) for n, a in enumerate(nodes[: -len(self.outputs)]) for b in nodes[max(n + 1, len(self.inputs)) :]
        ]

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if len(set(self.nodes)) < len(self.nodes) or not (self.connections and self.outputs):
            raise InputError("a CPPN needs connections, outputs, and nodes that each have a name of their own")
        if not {(each.source, each.target) for each in self.connections} <= set(self._possible()):
            raise InputError("a connection must run from a listed node to a later one")
        return self

    @classmethod
    def random(cls, inputs: Sequence[str], outputs: Sequence[str], rng: Generator, density: float, hidden: int) -> Self:
        pairs = [(a, b) for b in outputs for a in inputs if a == inputs[0] or rng.random() < density]
        network = cls(
            inputs=tuple(inputs), outputs=tuple(outputs), connections=tuple(_connect(*pair, rng) for pair in pairs)
        )
        for _ in range(hidden):
            network = network._with_node(rng)._with_connection(rng)
        return network

    def __call__(self, inputs: Array, weights: Array | None = None) -> Array:
        """(points, inputs) to (variants, points, outputs). `weights`, (variants, connections), replace its own."""
        weights = self.weights[None] if weights is None else weights
        number = {name: n for n, name in enumerate(self.nodes)}
        matrix = np.zeros((len(weights), len(number), len(number)))
        matrix[:, [number[c.source] for c in self.connections], [number[c.target] for c in self.connections]] = weights
        values = np.zeros((len(weights), len(inputs), len(number)))
        values[..., : len(self.inputs)] = inputs
        for name, activation in self.hidden:
            values[..., number[name]] = ACTIVATIONS[activation](
                np.einsum("vpn,vn->vp", values, matrix[..., number[name]])
            )
        return np.asarray(np.einsum("vpn,vno->vpo", values, matrix[..., -len(self.outputs) :]))

    def with_weights(self, weights: Array) -> Self:
        pairs = zip(self.connections, weights.clip(-MAX_WEIGHT, MAX_WEIGHT).tolist(), strict=True)
        return self.model_copy(update={"connections": tuple(c.model_copy(update={"weight": w}) for c, w in pairs)})

    def mutated(self, rng: Generator, sigma: float) -> Self:
        weights = self.weights
        network = self.with_weights(weights + rng.normal(0, sigma, len(weights)) * (rng.random(len(weights)) < 0.2))
        chance = rng.random()
        if chance < 0.1:
            return network._with_node(rng)
        return network._with_connection(rng, sigma) if chance < 0.4 else network

    def crossed(self, mate: Self, rng: Generator) -> Self:
        """Matching connections come from either parent, and all others from this one."""
        theirs = {(c.source, c.target): c for c in mate.connections}
        connections = tuple(pick(rng, (c, theirs.get((c.source, c.target), c))) for c in self.connections)
        return self.model_copy(update={"connections": connections})

    def _with_connection(self, rng: Generator, sigma: float = 1.0) -> Self:
        present = {(c.source, c.target) for c in self.connections}
        free = [pair for pair in self._possible() if pair not in present]
        if not free:
            return self
        return self.model_copy(update={"connections": (*self.connections, _connect(*pick(rng, free), rng, sigma))})

    def _with_node(self, rng: Generator) -> Self:
        split = pick(rng, self.connections)
        name = f"n{zlib.crc32(f'{split.source}>{split.target}'.encode()):08x}"
        if name in self.nodes or len(self.hidden) >= MAX_HIDDEN:
            return self
        place = min(self.nodes.index(split.target) - len(self.inputs), len(self.hidden))
        hidden = (*self.hidden[:place], (name, pick(rng, list(ACTIVATIONS))), *self.hidden[place:])
        halves = Connection(source=split.source, target=name, weight=1.0), split.model_copy(update={"source": name})
        connections = (*(c for c in self.connections if c is not split), *halves)
        return self.model_copy(update={"hidden": hidden, "connections": connections})


def _connect(source: str, target: str, rng: Generator, sigma: float = 1.0) -> Connection:
    return Connection(
        source=source, target=target, weight=float(np.clip(rng.normal(0, sigma), -MAX_WEIGHT, MAX_WEIGHT))
    )
