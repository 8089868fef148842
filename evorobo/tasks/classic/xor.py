"""Exclusive or, which no network without a hidden neuron can compute."""

import numpy as np

from evorobo.brains.embodied import Ports
from evorobo.brains.neurons import Net
from evorobo.robot import Array
from evorobo.search import Genomes
from evorobo.simd.scalar import cached_kernel
from evorobo.tasks.classic.base import Control, Outcomes
from evorobo.tasks.classic.network import Networks, fire

ANSWERS, STEPS = np.array([0, 1, 1, 0]), 3


class Xor(Control):
    """The fitness is the square of the share not lost to error, and 1 more if all four answers round rightly."""

    labels = "answer to 0, 1", "answer to 1, 1"
    ports, target = Ports.in_rows(2, 1), 1.0

    def outcomes(self, net: Net, genomes: Genomes) -> Outcomes:
        answers = np.zeros((len(genomes), 4))
        _answer(Networks.of(net, genomes), answers)
        errors = np.abs(answers - ANSWERS)
        return {"fitness": (1 - errors.mean(axis=1)) ** 2 + (errors < 0.5).all(axis=1), "descriptors": answers[:, 1::2]}


@cached_kernel
def _answer(networks: Networks, answers: Array) -> None:
    memory = networks.memory
    for n in range(len(networks.parameters)):
        for case in range(4):
            memory[:] = 0.0
            memory[0], memory[1] = 2 * (case // 2) - 1, 2 * (case % 2) - 1
            for tick in range(STEPS):
                fire(networks, n, tick)
            answers[n, case] = (1 + memory[networks.last]) / 2
