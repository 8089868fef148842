"""One kernel for every kind of network on a fixed body: feed-forward, recurrent, plastic or grown by NEAT.

Signals are the inputs and then the neurons, of which the last are the outputs. Neurons update in order, so a source
that comes later is felt one step late. Each moves a share of the way to the squashed sum of its bias and its sources.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from evorobo.brains.base import Floats
from evorobo.search import Genomes
from evorobo.search.space import Space
from evorobo.simd import WIDTH, cached_kernel, inline
from evorobo.simd.sums import add_products, add_scaled

BIAS, RESPONSE, RULE = 0, 1, 2  # A neuron's parameters. Its weights follow, after A, B, C and D if it is plastic.
PLASTIC_LIMIT, SCRATCH = 6.0, 3


@dataclass(frozen=True)
class Net:
    inputs: int
    sources: Sequence[range]  # Of each neuron.
    space: Space
    decode: Callable[[Genomes], Floats]  # To parameters, neuron by neuron.
    is_plastic: bool = False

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
        """The signals, rows of scratch, and any weights that change."""
        return self.inputs + len(self.sources) + SCRATCH + self.is_plastic * sum(self.sizes)


@inline
def _add_sources(total: Floats, weights: Floats, signals: Floats) -> None:
    if len(total) == WIDTH:
        add_products(total, weights, signals)
        return
    for lane in range(len(total)):
        running = total[lane]
        for k in range(len(weights)):
            running += weights[k, lane] * signals[k, lane]
        total[lane] = running


@inline
def _learn(rule: Floats, weights: Floats, before: Floats, after: Floats, terms: Floats) -> None:
    """Hebb's rule with four evolved terms, as in Najarro and Risi (2020)."""
    for lane in range(len(after)):
        terms[0, lane], terms[1, lane] = (
            rule[0, lane] * after[lane] + rule[1, lane],
            rule[2, lane] * after[lane] + rule[3, lane],
        )
        terms[2, lane] = PLASTIC_LIMIT
    if len(after) == WIDTH:
        add_scaled(weights, before, terms)
        return
    for lane in range(len(after)):
        for k in range(len(weights)):
            changed = weights[k, lane] + terms[0, lane] * before[k, lane] + terms[1, lane]
            weights[k, lane] = min(max(changed, -PLASTIC_LIMIT), PLASTIC_LIMIT)


@cached_kernel
def fire(tick: int, wiring: Floats, parameters: Floats, memory: Floats) -> None:
    """The first rows of `memory` hold the inputs. Arrays have a column for each robot."""
    inputs, neurons, is_plastic, lanes = int(wiring[0, 0]), int(wiring[0, 1]), wiring[0, 2] > 0, memory.shape[1]
    total, current = memory[inputs + neurons], memory[inputs + neurons + SCRATCH :] if is_plastic else parameters
    for row in range(len(parameters) if is_plastic and tick == 0 else 0):
        for lane in range(lanes):
            current[row, lane] = parameters[row, lane]
    for n in range(neurons):
        first, last, start = int(wiring[n + 1, 0]), int(wiring[n + 1, 1]), int(wiring[n + 1, 2])
        bias, response, own = parameters[start + BIAS], parameters[start + RESPONSE], memory[inputs + n]
        if lanes == 1 and response[0] == 0:
            continue
        weights, signals = current[start + RULE + 4 * is_plastic :][: last - first], memory[first:last]
        for lane in range(lanes):
            total[lane] = bias[lane]
        _add_sources(total, weights, signals)
        for lane in range(lanes):
            own[lane] += response[lane] * (total[lane] / np.sqrt(np.float32(1) + total[lane] * total[lane]) - own[lane])
        if is_plastic:
            _learn(parameters[start + RULE :], weights, signals, own, memory[inputs + neurons :])
