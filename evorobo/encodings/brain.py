"""Brains as genomes that outlast changes of the body. Each gives a vector of genes to learn, and takes one back."""

from typing import Annotated, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field

from evorobo.brains import Brain, Cpg, Floats, Network
from evorobo.brains.network import SYNAPSES
from evorobo.encodings.cppn import MAX_WEIGHT, Cppn
from evorobo.errors import InputError
from evorobo.robot import Array, Robot
from evorobo.search import Genomes
from evorobo.settings import Settings

Gene = Annotated[float, Field(ge=0, le=1)]
BrainKind = Literal["cpg", "cpg-feedback", "neural", "hyperneat"]
BIRTH_SIGMA = 0.02


class JointGenes(Settings):
    """A CPG or a network, with each joint's genes kept under its name."""

    kind: Literal["cpg", "cpg-feedback", "neural"]
    tempo: Gene
    joints: dict[str, tuple[Gene, ...]]

    def brain(self, robot: Robot) -> Cpg | Network:
        return Network(robot) if self.kind == "neural" else Cpg(robot, feedback=self.kind == "cpg-feedback")

    def genes(self, robot: Robot) -> Array:
        genes = np.array([self.tempo, *(gene for joint in robot.joints for gene in self.joints.get(joint.name, ()))])
        if len(genes) != self.brain(robot).genes:
            raise InputError(f"this {self.kind} brain has the wrong number of genes for its body")
        return genes

    def with_genes(self, robot: Robot, genes: Array) -> Self:
        rows = map(tuple, genes[1:].reshape(len(robot.driven), -1).tolist())
        joints = dict(zip((robot.joints[j].name for j in robot.driven), rows, strict=True))
        return self.model_copy(update={"tempo": float(genes[0]), "joints": joints})

    def fitted(self, robot: Robot, rng: Generator, mate: "BrainGenome | None" = None) -> Self:
        """A joint that a parent had keeps its genes. A new copy of a known gene starts from another copy's."""
        known = (mate.joints if isinstance(mate, JointGenes) else {}) | self.joints
        families = {name.partition(".")[0]: genes for name, genes in sorted(known.items())}
        spreads = np.array(self.brain(robot).spreads)
        joints = {
            joint.name: known.get(joint.name)
            or families.get(joint.name.partition(".")[0])
            or tuple((0.5 + spreads * rng.uniform(-0.5, 0.5, len(spreads))).tolist())
            for joint in robot.joints
            if joint.driven
        }
        return self.model_copy(update={"joints": joints})

    def mutated(self, robot: Robot, rng: Generator) -> Self:
        genes = self.genes(robot)
        return self.with_genes(
            robot, (genes + rng.normal(0, BIRTH_SIGMA, len(genes)) * (rng.random(len(genes)) < 0.2)).clip(0, 1)
        )


class PaintedNetwork(Network):
    """HyperNEAT: the genes are a CPPN's weights, and it paints each synapse from where the synapse is in the body."""

    INPUTS = "one", "x", "y", "z", "axis_x", "axis_y", "axis_z", "from_x", "from_y", "from_z"
    UNIT = 0.25  # Metres. A fixed unit, so that a limb keeps its weights when the body grows elsewhere.

    def __init__(self, robot: Robot, painter: Cppn) -> None:
        super().__init__(robot)
        self.painter, self.genes = painter, 1 + len(painter.connections)
        positions, rotations = robot.link_poses(robot.rest)
        self.geometry = np.array(
            [
                [
                    1,
                    *positions[i] / self.UNIT,
                    *rotations[i] @ joint.axis,
                    *(positions[robot.links[i].parent] - positions[i]) / self.UNIT,
                ]
                for i, joint in enumerate(robot.joints, 1)
            ]
        )

    def decode(self, genomes: Genomes) -> Floats:
        painted = self.painter(self.geometry, MAX_WEIGHT * (2 * genomes[:, 1:] - 1))
        genes = 0.5 + 0.5 * np.tanh(0.5 * painted) * self.spreads
        return self.parameters(genomes[:, 0], genes)


class Painter(Settings):
    kind: Literal["hyperneat"] = "hyperneat"
    tempo: Gene
    network: Cppn

    def brain(self, robot: Robot) -> Brain:
        return PaintedNetwork(robot, self.network)

    def genes(self, robot: Robot) -> Array:
        return np.array([self.tempo, *(0.5 + self.network.weights / (2 * MAX_WEIGHT))])

    def with_genes(self, robot: Robot, genes: Array) -> Self:
        network = self.network.with_weights(MAX_WEIGHT * (2 * genes[1:] - 1))
        return self.model_copy(update={"tempo": float(genes[0]), "network": network})

    def fitted(self, robot: Robot, rng: Generator, mate: "BrainGenome | None" = None) -> Self:
        return self

    def mutated(self, robot: Robot, rng: Generator) -> Self:
        return self.model_copy(update={"network": self.network.mutated(rng, 2 * MAX_WEIGHT * BIRTH_SIGMA)})


BrainGenome = JointGenes | Painter


def random_brain(kind: BrainKind, robot: Robot, rng: Generator) -> BrainGenome:
    tempo = rng.uniform(0.4, 0.9)
    if kind != "hyperneat":
        return JointGenes(kind=kind, tempo=tempo, joints={}).fitted(robot, rng)
    return Painter(tempo=tempo, network=Cppn.random(PaintedNetwork.INPUTS, SYNAPSES, rng, density=0.4, hidden=2))
