"""One kernel for every kind of network on a fixed body: feed-forward, recurrent, plastic or grown by NEAT.

Signals are the inputs and then the neurons, of which the last are the outputs. Neurons update in order, so a source
that comes later is felt one step late. Each moves a share of the way to the squashed sum of its bias and its sources.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from evorobo.brains.base import Floats
from evorobo.search.base import Genomes, Indices
from evorobo.search.space import Space
from evorobo.simd import WIDTH, cached_kernel, inline
from evorobo.simd.loops import Stack, on_stacks

BIAS, RESPONSE, RULE = 0, 1, 2  # A neuron's parameters. Its weights follow, after A, B, C and D if it is plastic.
PLASTIC_LIMIT = 6.0


@dataclass(frozen=True)
class Net:
    inputs: int
    sources: Sequence[range]  # Of each neuron.
    space: Space
    decode: Callable[[Genomes], Floats]  # To parameters, neuron by neuron.
    is_plastic: bool = False
    ends: Indices | None = None  # For each gene, the signals that it feeds and that it weighs, if it has any.

    @property
    def sizes(self) -> list[int]:
        return [RULE + 4 * self.is_plastic + len(each) for each in self.sources]

    @property
    def wiring(self) -> Floats:
        """A row for the whole, and for each neuron its first and last source and where its parameters start."""
        starts = np.cumsum([0, *self.sizes])
        rows = [(each.start, each.stop, start) for each, start in zip(self.sources, starts, strict=False)]
        return np.array([(self.inputs, len(self.sources), self.is_plastic), *rows], np.float32)

    @property
    def memory_size(self) -> int:
        """The signals, and any weights that change."""
        return self.inputs + len(self.sources) + self.is_plastic * sum(self.sizes)


@on_stacks
def _respond(own: Stack, parameters: Stack, weights: Stack, signals: Stack) -> None:
    total = parameters[BIAS] + weights.dot(signals)
    own[0] += parameters[RESPONSE] * (total / (1.0 + total * total).sqrt() - own[0])


@on_stacks
def _learn(own: Stack, rule: Stack, weights: Stack, signals: Stack) -> None:
    """Hebb's rule with four evolved terms, as in Najarro and Risi (2020)."""
    slope, shift = rule[0] * own[0] + rule[1], rule[2] * own[0] + rule[3]
    with weights.each_row() as k:
        weights[k] = (weights[k] + slope * signals[k] + shift).clip(-PLASTIC_LIMIT, PLASTIC_LIMIT)


@inline
def _respond_alone(own: Floats, parameters: Floats, weights: Floats, signals: Floats) -> None:
    total = parameters[BIAS, 0]
    for k in range(len(weights)):
        total += weights[k, 0] * signals[k, 0]
    own[0] += parameters[RESPONSE, 0] * (total / np.sqrt(np.float32(1) + total * total) - own[0])


@inline
def _learn_alone(own: Floats, rule: Floats, weights: Floats, signals: Floats) -> None:
    slope, shift = rule[0, 0] * own[0] + rule[1, 0], rule[2, 0] * own[0] + rule[3, 0]
    for k in range(len(weights)):
        weights[k, 0] = min(max(weights[k, 0] + slope * signals[k, 0] + shift, -PLASTIC_LIMIT), PLASTIC_LIMIT)


@cached_kernel
def fire(tick: int, wiring: Floats, parameters: Floats, memory: Floats) -> None:
    """The first rows of `memory` hold the inputs. Arrays have one column, or WIDTH."""
    inputs, neurons, is_plastic, lanes = int(wiring[0, 0]), int(wiring[0, 1]), wiring[0, 2] > 0, memory.shape[1]
    current = memory[inputs + neurons :] if is_plastic else parameters
    for row in range(len(parameters) if is_plastic and tick == 0 else 0):
        for lane in range(lanes):
            current[row, lane] = parameters[row, lane]
    for n in range(neurons):
        first, last, start = int(wiring[n + 1, 0]), int(wiring[n + 1, 1]), int(wiring[n + 1, 2])
        own, signals = memory[inputs + n], memory[first:last]
        weights = current[start + RULE + 4 * is_plastic :][: last - first]
        if lanes == WIDTH:
            _respond(own, parameters[start:], weights, signals)
            if is_plastic:
                _learn(own, parameters[start + RULE :], weights, signals)
        elif parameters[start + RESPONSE, 0]:  # Most of the neurons that NEAT has room for are unused.
            _respond_alone(own, parameters[start:], weights, signals)
            if is_plastic:
                _learn_alone(own, parameters[start + RULE :], weights, signals)
