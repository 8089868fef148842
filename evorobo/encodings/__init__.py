"""Genomes that grow a body or its brain, with their variation."""

from evorobo.encodings.body import BodyGenome
from evorobo.encodings.cppn_body import CppnBody
from evorobo.encodings.grammar import Grammar
from evorobo.encodings.growth import Body
from evorobo.encodings.kit import Kit
from evorobo.encodings.sims import SimsGraph
from evorobo.encodings.tree import Tree

BODIES: dict[str, type[BodyGenome]] = {"grammar": Grammar, "cppn": CppnBody, "tree": Tree, "sims": SimsGraph}

__all__ = ["BODIES", "Body", "BodyGenome", "CppnBody", "Grammar", "Kit", "SimsGraph", "Tree"]
