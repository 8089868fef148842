"""Outward from the torso: where each link is and how it moves."""

from evorobo.physics.lanes.data import SKEW, SLIDES, Block, Body, Link, Tree, has
from evorobo.physics.lanes.spatial import Motion
from evorobo.simd import Mat3, Vec3, inline, sincos, traced


@traced
def _place_torso(body: Body, torso: Link) -> None:
    torso.rotation = body.orientation.matrix()
    torso.drift = Motion(Vec3(), torso.velocity.linear.cross(torso.velocity.angular) - body.gravity)


@traced
def _turn(link: Link) -> None:
    link.sine, link.cosine = sincos(link.angle + link.phase)


def _place(link: Link, parent: Link, axes: Mat3) -> None:
    """`axes` are the joint's, before it turns."""
    (x, y, axis), sine, cosine = axes, link.sine, link.cosine
    position = parent.position + parent.rotation @ link.offset
    link.position = position
    link.rotation = Mat3(x * cosine + y * sine, y * cosine - x * sine, axis)
    sweep = position.cross(axis)
    link.sweep = sweep
    turning = Motion(axis, sweep) * link.speed
    link.velocity = parent.velocity + turning
    link.drift = parent.drift + parent.velocity.cross(turning)


@traced
def _place_skew(link: Link, parent: Link) -> None:
    x, y = parent.rotation @ link.joint_x, parent.rotation @ link.joint_y
    _place(link, parent, Mat3(x, y, x.cross(y)))


@traced
def _place_square(link: Link, parent: Link, x: Vec3, y: Vec3, z: Vec3) -> None:
    """Most joints lie along one of their parent's axes, which spares a product of matrices."""
    _place(link, parent, Mat3(x, y * link.sense, z * link.sense))


@traced
def _place_slider(link: Link, parent: Link) -> None:
    x, y = parent.rotation @ link.joint_x, parent.rotation @ link.joint_y
    axis = x.cross(y)
    link.position = parent.position + parent.rotation @ link.offset + axis * link.angle
    link.rotation = Mat3(x, y, axis)
    sliding = Motion(Vec3(), axis * link.speed)
    link.velocity = parent.velocity + sliding
    link.drift = parent.drift + parent.velocity.cross(sliding)


@inline
def kinematics(tree: Tree, block: Block) -> None:
    links = block.links
    _place_torso(block.body[0], links[0])
    for i in range(1, len(links)):
        _turn(links[i])
    for i in tree.deepest_first[-2::-1]:
        link, parent = links[i], links[tree.parent[i]]
        if has(tree.traits, i, SLIDES):
            _place_slider(link, parent)
        elif tree.along[i] == SKEW:
            _place_skew(link, parent)
        else:
            axes, z = parent.rotation, 3 * tree.along[i]
            _place_square(link, parent, axes[z + 3 if z < 6 else 0 :], axes[z - 3 if z else 6 :], axes[z:])
