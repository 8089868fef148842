"""Outward from the torso: where each link is and how it moves."""

from evorobo.physics.lanes.data import Block, Body, Link, Tree
from evorobo.physics.lanes.spatial import Motion
from evorobo.simd import Mat3, inline, sincos, traced


@traced
def _place_torso(body: Body, torso: Link) -> None:
    torso.rotation = body.orientation.matrix()


@traced
def _place(link: Link, parent: Link) -> None:
    frame = parent.rotation
    x, y, arm = frame @ link.joint_x, frame @ link.joint_y, frame @ link.offset
    axis = x.cross(y)
    sine, cosine = sincos(link.angle)
    link.rotation = Mat3(x * cosine + y * sine, y * cosine - x * sine, axis)
    link.arm = arm
    link.position = parent.position + arm
    spin, turning = parent.velocity.angular, axis * link.speed
    swing = spin.cross(arm)
    link.velocity = Motion(spin + turning, parent.velocity.linear + swing)
    link.drift = Motion(parent.drift.angular + spin.cross(turning), parent.drift.at(arm) + spin.cross(swing))


@inline
def kinematics(tree: Tree, block: Block) -> None:
    links = block.links
    _place_torso(block.body[0], links[0])
    for i in range(1, len(links)):
        _place(links[i], links[tree.parent[i]])
