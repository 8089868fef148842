"""Outward from the torso: where each link is and how it moves."""

from evorobo.physics.lanes.data import Block, Link
from evorobo.physics.lanes.spatial import Motion
from evorobo.physics.lanes.tree import SKEW, SLIDES, Limb, Tree
from evorobo.simd import IDENTITY, Mat3, Vec3, cases, either, sincos


def place_torso(tree: Tree, block: Block) -> None:
    body, torso, turned = block.body, block.links[0], block.body.orientation.matrix()
    body.to_world, torso.rotation = (turned, IDENTITY) if tree.in_torsos_axes else (IDENTITY, turned)
    torso.position, torso.velocity = Vec3(), body.velocity.rotated(body.from_world)
    torso.drift = Motion(Vec3(), torso.velocity.linear.cross(torso.velocity.angular) - body.from_world @ body.gravity)


def place_limb(tree: Tree, block: Block, limb: Limb) -> None:
    for link in (block.links[i] for i in limb.links()):
        link.sine, link.cosine = sincos(link.angle + link.phase)
    for i in limb.links():
        link, parent = block.links[i], block.links[tree.parent[i]]
        for slides in either(tree.traits[i] & SLIDES):
            if slides:
                _place_slider(link, parent)
            else:
                for along in cases(tree.along[i], SKEW + 1):
                    _place_hinge(link, parent, _joints_axes(link, parent, along))


def _joints_axes(link: Link, parent: Link, along: int) -> Mat3:
    """Before it turns. Most joints lie along one of their parent's axes, which spares a product of matrices."""
    if along == SKEW:
        x, y = parent.rotation @ link.joint_x, parent.rotation @ link.joint_y
        return Mat3(x, y, x.cross(y))
    z, x, y = [*parent.rotation, *parent.rotation][along : along + 3]
    return Mat3(x, y * link.sense, z * link.sense)


def _place_hinge(link: Link, parent: Link, axes: Mat3) -> None:
    (x, y, axis), sine, cosine = axes, link.sine, link.cosine
    link.position = parent.position + parent.rotation @ link.offset
    link.rotation = Mat3(x * cosine + y * sine, y * cosine - x * sine, axis)
    link.sweep = link.position.cross(axis)
    _carry(link, parent, link.axis(slides=False) * link.speed)


def _place_slider(link: Link, parent: Link) -> None:
    axes = _joints_axes(link, parent, SKEW)
    link.position = parent.position + parent.rotation @ link.offset + axes.z * link.angle
    link.rotation = axes
    _carry(link, parent, link.axis(slides=True) * link.speed)


def _carry(link: Link, parent: Link, own: Motion) -> None:
    carried = parent.velocity
    link.velocity = carried + own
    link.drift = parent.drift + carried.cross(own)
