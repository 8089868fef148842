"""HyperNEAT on the network that follows the body: a CPPN paints each joint's synapses from where the joint is."""

import numpy as np

from evorobo.brains.base import BrainConfig, Diagram, Floats
from evorobo.brains.cppn import Cppn, cppn_space
from evorobo.brains.joint_network import SYNAPSES, JointNetwork
from evorobo.robot import Array, Robot
from evorobo.search import Genomes

INPUTS = "one", "x", "y", "z", "axis_x", "axis_y", "axis_z", "from_x", "from_y", "from_z"
OUTPUTS = *SYNAPSES, "tempo"
UNIT = 0.25  # Metres. A fixed unit, so that a limb keeps its weights when the body grows elsewhere.
USUAL_TEMPO, TEMPO_SCALE = 0.65, 4.0  # The tempo's gene is the usual one, plus its output's bias over the scale.


class PaintedNetwork:
    think, senses = staticmethod(JointNetwork.think), True
    space = cppn_space(INPUTS, OUTPUTS)
    genes = space.genes

    def __init__(self, robot: Robot) -> None:
        self.network = network = JointNetwork(robot)
        self.wiring, self.memory_size, self.layout = network.wiring, network.memory_size, network.layout
        positions, rotations = robot.standing
        to_parents = positions[[link.parent for link in robot.links[1:]]] - positions[1:]
        axes = np.einsum("lij,lj->li", rotations[1:], [joint.axis for joint in robot.joints])
        self.places = np.c_[positions[1:] / UNIT, axes, to_parents / UNIT][robot.driven]

    def painted(self, genomes: Genomes) -> Genomes:
        """The genes of the network that each CPPN stands for."""
        synapses = self.space.paint(genomes, self.places)[..., :-1].reshape(len(genomes), -1)
        tempo = (USUAL_TEMPO + self.space.matrices(genomes)[:, -1, :1] / TEMPO_SCALE).clip(0, 1)
        return np.hstack([tempo, 0.5 + 0.5 * np.tanh(0.5 * synapses) * self.network.spreads])

    def decode(self, genomes: Genomes) -> Floats:
        return self.network.decode(self.painted(genomes))

    def diagrams(self, robot: Robot, genes: Array) -> list[Diagram]:
        painter = Cppn.of(genes, INPUTS, OUTPUTS).diagram("The CPPN that paints those weights")
        return [*self.network.diagrams(robot, self.painted(genes[None])[0]), painter]


class PaintedNetworkConfig(BrainConfig):
    def brain(self, robot: Robot) -> PaintedNetwork:
        return PaintedNetwork(robot)
