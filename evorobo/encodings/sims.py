"""Karl Sims' (1994) directed graph: a node is a part of evolving size, and an edge attaches another, or itself."""

from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field

from evorobo.encodings.body import ModularGenome, new_name, pick
from evorobo.encodings.growth import FACES, KINDS, Face, Kind, Sprout, mirrored
from evorobo.robot import Array
from evorobo.robot.geometry import vector
from evorobo.settings import Settings

NODES, MAX_EDGES, MAX_RECURSION = 4, 4, 4
SMALLEST, LARGEST = 0.4, 3.0  # A part's side, in bricks.
Side = Annotated[float, Field(ge=SMALLEST, le=LARGEST)]


class Edge(Settings):
    to: int = Field(ge=0, lt=NODES)
    face: Face
    scale: float = Field(ge=0.6, le=1.4)  # Of the child and of all that grows from it.
    reflect: bool  # Also grows a mirror image on the opposite side.
    terminal_only: bool  # Grows only from the last copy of a recursive node.


class Part(Settings):
    name: str
    joint: Kind  # How it is attached. "brick" is rigidly.
    size: tuple[Side, Side, Side]
    recursion: int = Field(ge=1, le=MAX_RECURSION)  # How often it may occur along one limb.
    edges: tuple[Edge, ...] = Field(max_length=MAX_EDGES)


class _Growing(NamedTuple):
    visited: tuple[int, ...]
    scale: float
    flipped: bool
    path: str
    at_hinge: bool = False  # The node's hinge has grown, and its part comes next.


class SimsGraph(ModularGenome):
    edges: tuple[Edge, ...] = Field(max_length=MAX_EDGES)  # The core's.
    parts: tuple[Part, ...] = Field(min_length=NODES, max_length=NODES)

    @classmethod
    def random(cls, rng: Generator) -> Self:
        parts = [
            {
                "name": new_name(rng),
                "joint": pick(rng, (*KINDS, "pitch", "yaw")),
                "size": _resized((1.3, 0.8, 0.8), rng),
            }
            | {"recursion": pick(rng, (1, 2)), "edges": [_edge("brick", rng) for _ in range(rng.integers(3))]}
            for _ in range(NODES)
        ]
        return cls.parse({"edges": [_edge("core", rng) for _ in range(rng.integers(1, 4))], "parts": parts})

    def mutated(self, rng: Generator) -> Self:
        draft = self.model_dump(mode="json")
        part = pick(rng, draft["parts"])
        edges, host = (draft["edges"], "core") if rng.random() < 0.3 else (part["edges"], "brick")
        match rng.integers(8):
            case 0:
                part["joint"] = pick(rng, KINDS)
            case 1:
                part["recursion"] = int(rng.integers(1, MAX_RECURSION + 1))
            case 2 if len(edges) < MAX_EDGES:
                edges.append(_edge(host, rng))
            case 3 if edges:
                edges.remove(pick(rng, edges))
            case 4 | 5 if edges:
                key = pick(rng, list(Edge.model_fields))
                pick(rng, edges)[key] = _edge(host, rng)[key]
            case _:
                part["size"] = _resized(part["size"], rng)
        return self.parse(draft)

    def crossed(self, mate: Self, rng: Generator) -> Self:
        """The nodes are lined up, and those after one point come from the mate."""
        point = rng.integers(1, NODES)
        return self.model_copy(update={"parts": self.parts[:point] + mate.parts[point:]})

    def core_state(self) -> _Growing:
        return _Growing((), 1.0, False, "")

    def sprout(self, state: _Growing, face: Face, place: Array) -> Sprout | None:
        if state.at_hinge:
            return self._brick(state)
        edges, is_last = self.edges, True
        if state.visited:
            here = state.visited[-1]
            edges = self.parts[here].edges
            is_last = state.visited.count(here) >= self.parts[here].recursion or all(edge.to != here for edge in edges)
        for edge in edges:
            own, part = mirrored(edge.face, state.flipped), self.parts[edge.to]
            fits = face == own or (edge.reflect and face == mirrored(own))
            if fits and state.visited.count(edge.to) < part.recursion and (is_last or not edge.terminal_only):
                flipped = state.flipped != (face != own)
                child = _Growing(
                    (*state.visited, edge.to), state.scale * edge.scale, flipped, f"{state.path}.{face}", True
                )
                return (
                    self._brick(child) if part.joint == "brick" else Sprout(part.joint, part.name + child.path, child)
                )
        return None

    def _brick(self, state: _Growing) -> Sprout:
        part = self.parts[state.visited[-1]]
        size = vector(np.clip(np.multiply(part.size, state.scale), SMALLEST, LARGEST))
        return Sprout("brick", f"{part.name}{state.path}.part", state._replace(at_hinge=False), size)


def _edge(host: str, rng: Generator) -> dict[str, Any]:
    shape = {
        "to": int(rng.integers(NODES)),
        "face": pick(rng, ("front", *FACES[host])),
        "scale": round(rng.uniform(0.75, 1.15), 2),
    }
    return shape | {"reflect": rng.random() < 0.7, "terminal_only": rng.random() < 0.2}


def _resized(size: tuple[float, ...], rng: Generator) -> list[float]:
    return list(map(float, np.clip(size * rng.lognormal(0, 0.25, 3), SMALLEST, LARGEST).round(2)))
