"""The direct encoding: the genome is the tree of modules."""

from collections.abc import Iterator
from typing import Any, Self

from numpy.random import Generator
from pydantic import Field

from evorobo.encodings.body import ModularGenome, new_name, pick
from evorobo.encodings.growth import FACES, KINDS, Face, Kind, Sprout
from evorobo.robot import Array
from evorobo.settings import Settings

MAX_NODES = 80
Draft = dict[str, Any]  # A node, or the whole tree, while it is being changed.


class Node(Settings):
    name: str
    kind: Kind
    children: dict[Face, "Node"] = Field(default_factory=dict)


class Tree(ModularGenome):
    children: dict[Face, Node]

    @classmethod
    def random(cls, rng: Generator) -> Self:
        tree: Draft = {"children": {}}
        for _ in range(rng.integers(5, 18)):
            _insert(tree, rng)
        return cls.parse(tree)

    def mutated(self, rng: Generator) -> Self:
        tree = self.model_dump()
        if not tree["children"] or rng.random() < 0.4:
            _insert(tree, rng)
            return self._unless_huge(tree)
        parent, face = pick(rng, _attached(tree))
        node = parent["children"][face]
        match rng.integers(4):
            case 0:
                node["kind"] = pick(rng, [kind for kind in KINDS if kind != node["kind"]])
            case 1 if "front" in node["children"]:
                parent["children"][face] = node["children"]["front"]
            case 2:
                host, free = pick(rng, _sites(tree))
                host["children"][free] = _renamed(Node.parse(node).model_dump(), tree, rng)
            case _:
                del parent["children"][face]
        return self._unless_huge(tree)

    def crossed(self, mate: Self, rng: Generator) -> Self:
        """One of the mate's subtrees replaces what was at one face."""
        tree, gifts = self.model_dump(), _attached(mate.model_dump())
        if gifts:
            (host, face), (giver, given) = pick(rng, _attached(tree) or _sites(tree)), pick(rng, gifts)
            host["children"].pop(face, None)
            host["children"][face] = _renamed(giver["children"][given], tree, rng)
        return self._unless_huge(tree)

    def _unless_huge(self, tree: Draft) -> Self:
        return self.parse(tree) if len(_attached(tree)) <= MAX_NODES else self

    def core_state(self) -> Self:
        return self

    def sprout(self, state: "Tree | Node", face: Face, place: Array) -> Sprout | None:
        node = state.children.get(face)
        return Sprout(node.kind, node.name, node) if node else None


def _nodes(node: Draft) -> Iterator[Draft]:
    yield node
    for face in FACES["core"]:
        if face in node["children"]:
            yield from _nodes(node["children"][face])


def _renamed(graft: Draft, tree: Draft, rng: Generator) -> Draft:
    """A copy must not take the name, and so the control, of a joint that the tree still has."""
    taken = {node.get("name") for node in _nodes(tree)}
    for node in _nodes(graft):
        if node["name"] in taken:
            node["name"] = f"{node['name'].partition('.')[0]}.{new_name(rng)}"
    return graft


def _sites(tree: Draft) -> list[tuple[Draft, Face]]:
    return [(node, face) for node in _nodes(tree) for face in FACES[node.get("kind", "core")]]


def _attached(tree: Draft) -> list[tuple[Draft, Face]]:
    return [(node, face) for node in _nodes(tree) for face in FACES["core"] if face in node["children"]]


def _insert(tree: Draft, rng: Generator) -> None:
    """What was at that face moves to the new module's front."""
    host = pick(rng, list(_nodes(tree)))
    face = pick(rng, FACES[host.get("kind", "core")])
    children = {"front": host["children"][face]} if face in host["children"] else {}
    host["children"][face] = {"name": new_name(rng), "kind": pick(rng, ("brick", *KINDS)), "children": children}
