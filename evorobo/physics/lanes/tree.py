"""Lays out what all lanes share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from evorobo.brains import CONTROL_RATE
from evorobo.physics import surface
from evorobo.physics.lanes import data
from evorobo.physics.lanes.frames import frames, principal
from evorobo.physics.pairs import colliding_links, leg_of_links, on_different_legs
from evorobo.robot import Robot, Rough, World

TERRAINS = {"flat": data.FLAT, "steps": data.STEPS, "rough": data.ROUGH, "water": data.WATER}


def build_tree(robots: Sequence[Robot], world: World, rate: int) -> data.Tree:
    robot, apart = robots[0], surface.spacing(robots[0], world)
    points = [surface.link_points(link, link, apart) for link in robot.links]
    parents = [link.parent for link in robot.links]
    depth = np.array([len(robot.path(i)) - 1 for i in range(len(parents))])
    along = np.array([[frame.along for frame in frames(each)] for each in robots])
    first_hull = _starts([len(link.shapes) for link in robot.links])
    legs = leg_of_links(robot)
    pairs = [
        (i, j, on_different_legs(legs, a, b))
        for a, b in colliding_links(robot)
        for i in range(first_hull[a], first_hull[a + 1])
        for j in range(first_hull[b], first_hull[b + 1])
    ]
    traits = _integers([0, *np.bitwise_or.reduce([_traits(each) for each in robots], axis=0)])
    mimics = _integers([(follower + 1, leader + 1) for follower, leader, _ in robot.mimics]).reshape(-1, 2)
    is_plain = not (traits.any() or len(mimics))
    return data.Tree(
        parent=_integers(np.maximum(parents, 0)),
        children=_integers(np.argsort(parents, kind="stable")[1:]),
        first_child=_starts([parents.count(i) for i in range(len(parents))]),
        chain=_integers(_chains(parents)),
        deepest_first=_integers(np.argsort(-depth, kind="stable")),
        first_level=_starts(np.bincount(depth)[::-1]),
        along=_integers(np.where((along == along[0]).all(axis=0), along[0], data.SKEW)),
        is_flat=_integers(np.any([[principal(link)[2].any() for link in each.links] for each in robots], axis=0)),
        traits=None if is_plain else traits,
        mimics=None if is_plain else mimics,
        first_point=_starts([len(owned) for owned in points]),
        owner=_integers([i for i, owned in enumerate(points) for _ in owned]),
        is_rim=_integers([point.rim.any() for owned in points for point in owned]),
        first_hull=first_hull,
        pairs=_integers(pairs).reshape(-1, 3),
        feet=_integers([leg.foot for leg in robot.legs]),
        heights=np.ravel(world.terrain.grid() if isinstance(world.terrain, Rough) else []).astype(np.float32),
        terrain=TERRAINS[world.terrain.kind],
        substeps=rate // CONTROL_RATE,
        # Seven shares no factor with the control rate, so a periodic gait is seen at new phases in each period.
        overlap_ticks=7 if rate <= 4 * CONTROL_RATE else 2,
    )


def build_scratch(tree: data.Tree) -> data.Scratch:
    lists = (np.zeros_like(each) for each in (tree.owner, tree.owner, tree.parent))
    return data.Scratch(data.Load.zeros(tree.chain.max() + 1), *lists)


def _traits(robot: Robot) -> data.Integers:
    return _integers(
        [data.SLIDES * j.slides | data.RESISTS * bool(j.friction or j.spring.stiffness) for j in robot.joints]
    )


def _integers(values: ArrayLike) -> data.Integers:
    return np.array(values, np.uint32)


def _starts(counts: ArrayLike) -> data.Integers:
    return _integers(np.r_[0, np.cumsum(counts)])


def _chains(parents: list[int]) -> list[int]:
    chains = [0]
    for i, parent in enumerate(parents[1:], 1):
        chains.append(chains[parent] if parents.index(parent) == i else max(chains) + 1)
    return chains
