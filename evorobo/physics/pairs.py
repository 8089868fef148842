"""Which of a robot's own links may collide. Both engines use these pairs."""

import itertools
from functools import lru_cache

from evorobo.robot import Robot
from evorobo.robot.solids import links_within

TOUCHING = 1e-3  # Of the robot's size.


@lru_cache(8)  # Each challenge of a body asks again.
def colliding_links(robot: Robot) -> list[tuple[int, int]]:
    """All pairs, except those that the joints exempt, and links that already touch in the standing pose."""
    exempt = links_within(robot, TOUCHING)
    for i, joint in enumerate(robot.joints, 1):
        ancestors = zip(robot.path(i)[-2::-1], (joint.hits_parent, joint.hits_grandparent), strict=False)
        exempt |= {(ancestor, i) for ancestor, hits in ancestors if not hits}
    solid = [i for i, link in enumerate(robot.links) if link.shapes]
    return [pair for pair in itertools.combinations(solid, 2) if pair not in exempt]


def leg_of_links(robot: Robot) -> dict[int, int]:
    return {link: leg for leg in range(len(robot.legs)) for link in robot.limb_links(leg)}


def on_different_legs(legs: dict[int, int], a: int, b: int) -> bool:
    return a in legs and b in legs and legs[a] != legs[b]
