"""The kinds of network that can be evolved for a fixed robot or task, each with its genome."""

from functools import partial

import numpy as np
from pydantic import Field

from evorobo.brains import Floats
from evorobo.brains.base import check_genes
from evorobo.brains.embodied import Ports
from evorobo.brains.neurons import RESPONSE, RULE, Net
from evorobo.encodings.neat import Mutations, NeatGenomes
from evorobo.search import Genomes, Vectors
from evorobo.search.base import Indices
from evorobo.settings import Settings

SPREAD = 0.1  # First weights are a tenth of the largest, where neurons are not yet saturated.
SLOWEST = 30.0  # A time constant, in steps.


class Network(Settings):
    @property
    def remembers(self) -> bool:
        return isinstance(self, Ctrnn | Hebbian) or (isinstance(self, NeatNetwork) and self.recurrent)

    def net(self, ports: Ports) -> Net:
        raise NotImplementedError


class FeedForward(Network):
    """Each gene is one parameter."""

    hidden: int = Field(8, ge=0, le=256)
    gain: float = Field(2.5, gt=0, le=100)  # Of the first genomes: their widest weight, times the root of its fan-in.

    def _sources(self, inputs: int, outputs: int) -> list[range]:
        last = range(inputs, inputs + self.hidden) if self.hidden else range(inputs)
        return [range(inputs)] * self.hidden + [last] * outputs

    def _neuron(self, fan_in: int) -> list[float]:
        """The range of each of its parameters. One of zero has no gene."""
        weight = self.gain / SPREAD / np.sqrt(fan_in + 1)
        return [weight, 0.0, *[weight] * fan_in]

    def net(self, ports: Ports) -> Net:
        sources = self._sources(len(ports.inputs), len(ports.outputs))
        neurons = [self._neuron(len(each)) for each in sources]
        ranges, responses = np.concatenate(neurons), np.cumsum([RESPONSE, *map(len, neurons[:-1])])
        space, is_plastic = Vectors(int(np.count_nonzero(ranges)), SPREAD), len(neurons[0]) > RULE + len(sources[0])
        return Net(len(ports.inputs), sources, space, partial(_scaled, ranges, responses), is_plastic)


def _scaled(ranges: Floats, responses: Indices, genomes: Genomes) -> Floats:
    check_genes(genomes, int(np.count_nonzero(ranges)))
    parameters = np.zeros((len(genomes), len(ranges)), np.float32)
    parameters[:, ranges > 0] = (2 * genomes - 1) * ranges[ranges > 0]
    logits = parameters[:, responses]
    parameters[:, responses] = np.where(ranges[responses] > 0, SLOWEST ** (-1 / (1 + np.exp(logits))), 1)
    return parameters


class Ctrnn(FeedForward):
    """Continuous-time and recurrent (Beer, 1995): all neurons feel all, and each has its own time constant."""

    def _sources(self, inputs: int, outputs: int) -> list[range]:
        return [range(inputs + self.hidden + outputs)] * (self.hidden + outputs)

    def _neuron(self, fan_in: int) -> list[float]:
        bias, _, *weights = super()._neuron(fan_in)
        return [bias, 2 / SPREAD, *weights]


class Hebbian(FeedForward):
    """The weights at birth evolve, and so does each neuron's rule for changing them at every step."""

    plasticity: float = Field(0.002, gt=0, le=1)  # The widest of the rule's terms in the first genomes.

    def _neuron(self, fan_in: int) -> list[float]:
        bias, response, *weights = super()._neuron(fan_in)
        return [bias, response, *[self.plasticity / SPREAD] * 4, *weights]


class NeatNetwork(Network, Mutations):
    recurrent: bool = True

    def net(self, ports: Ports) -> Net:
        space = NeatGenomes(len(ports.inputs), len(ports.outputs), self.recurrent, self)
        return Net(space.inputs, [range(space.shape[1] - 1)] * space.shape[0], space, partial(_grown, space))


def _grown(space: NeatGenomes, genomes: Genomes) -> Floats:
    matrices = space.matrices(genomes)
    return np.insert(matrices, RESPONSE, matrices.any(axis=2), axis=2).reshape(len(genomes), -1).astype(np.float32)


class HyperNeat(Network, Mutations):
    """Stanley, D'Ambrosio and Gauci (2009): a CPPN paints each weight from the places of its two ends."""

    hidden: int = Field(8, ge=0, le=256)  # On a ring.
    gain: float = Field(3.0, gt=0, le=100)  # The widest weight, times the root of its fan-in.
    threshold: float = Field(0.2, ge=0, lt=1)  # A fainter link is not made.

    def net(self, ports: Ports) -> Net:
        inputs, turns = len(ports.inputs), 2 * np.pi * (np.arange(self.hidden) + 0.5) / max(self.hidden, 1)
        places = np.r_[ports.inputs, np.c_[np.cos(turns), np.sin(turns), 0 * turns], ports.outputs]
        sources = [range(inputs)] * self.hidden + [range(inputs + self.hidden)] * len(ports.outputs)
        # For each parameter: its two ends, which of the CPPN's outputs paints it, and its widest value.
        rows = [
            (*(places[source] if source >= 0 else (0, 0, 0)), *places[n], painter, self.gain / np.sqrt(len(each)))
            for n, each in enumerate(sources, inputs)
            for source in (-1, -1, *each)
            for painter in [0 if source < 0 else 1 + (n >= inputs + self.hidden) + (source >= inputs)]
        ]
        space = NeatGenomes(6, 4, False, self)
        responses = np.cumsum([RESPONSE, *(RULE + len(each) for each in sources[:-1])])
        return Net(inputs, sources, space, partial(self._painted, space, np.array(rows), responses))

    def _painted(self, space: NeatGenomes, rows: Floats, responses: Indices, genomes: Genomes) -> Floats:
        painted = np.tanh(space.paint(genomes, rows[:, :6])[:, np.arange(len(rows)), rows[:, 6].astype(int)])
        weights = np.sign(painted) * (np.abs(painted) - self.threshold).clip(0) / (1 - self.threshold) * rows[:, 7]
        weights[:, responses] = 1
        return np.asarray(weights, np.float32)


NETWORKS: dict[str, type[Network]] = {
    "feed-forward": FeedForward,
    "ctrnn": Ctrnn,
    "hebbian": Hebbian,
    "neat": NeatNetwork,
    "hyperneat": HyperNeat,
}
