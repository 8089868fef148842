"""Inward from the leaves: what each link, with all that it carries, weighs on its joint.

A chain is a link, its first child, that one's first child, and so on. Its links take turns in one `Load`.
"""

from evorobo.physics.lanes.data import Block, Link, Load
from evorobo.physics.lanes.spatial import Inertia, Wrench
from evorobo.physics.lanes.tree import Tree
from evorobo.simd import Mat3, Sym3, Vec3, Whole, each, either, when


def _outer(axis: Vec3, link: Link) -> tuple[Inertia, Wrench]:
    """The part `axis axis^T` of an inertia tensor, and the torque that it takes."""
    spin = link.velocity.angular
    torque = axis * axis.dot(link.drift.angular) + spin.cross(axis) * axis.dot(spin)
    return Inertia(Mat3.outer(axis, axis).upper()), Wrench(torque)


def _own(link: Link) -> tuple[Inertia, Wrench]:
    """The link's own inertia, weight and velocity terms, as if it were a rod."""
    centre = link.position + link.rotation @ link.centre
    force = (link.drift.at(centre) + link.velocity.angular.cross(link.velocity.at(centre))) * link.mass
    thinness, spared = _outer(link.rotation @ link.long_axis, link)
    inertia = Inertia.point(link.mass, centre) + Inertia(Sym3.scalar(link.moment)) - thinness
    return inertia, Wrench(link.drift.angular * link.moment) - spared + Wrench.of(force, centre)


def _released(link: Link, load: Load) -> tuple[Inertia, Wrench]:
    """What is left of a load for the parent to feel, as the link's joint gives way."""
    mobility = 1.0 / link.pivot
    inertia = load.inertia - Inertia.outer(link.line, link.line * mobility)
    return inertia, load.wrench + link.line * (link.effort * mobility)


def gather(tree: Tree, block: Block, i: Whole) -> None:
    """Sets the load of link i, but for its contacts. Its children's joints must be solved."""
    link, load = block.links[i], block.loads[tree.chain[i]]
    first, last = tree.first_child[i], tree.first_child[i + 1]
    for has_child in either(last - first):
        if has_child:
            _extend(link, block.links[tree.children[first]], load)
            for n in each(last, first + 1):
                hang(tree, block, tree.children[n], load)
        else:
            _start(link, load)
    _flatten(tree, i, link, load)


def gather_torso(tree: Tree, block: Block) -> None:
    """Without its limbs."""
    _start(block.links[0], block.loads[0])
    _flatten(tree, 0, block.links[0], block.loads[0])


def hang(tree: Tree, block: Block, child: Whole, load: Load) -> None:
    """Adds a chain to its parent's load."""
    load.add(*_released(block.links[child], block.loads[tree.chain[child]]))


def _start(link: Link, load: Load) -> None:
    inertia, load.wrench = _own(link)
    load.inertia = inertia


def _extend(link: Link, child: Link, load: Load) -> None:
    (inertia, wrench), (carried_inertia, carried_wrench) = _own(link), _released(child, load)
    load.wrench = carried_wrench + wrench
    load.inertia = carried_inertia + inertia


def _flatten(tree: Tree, i: Whole, link: Link, load: Load) -> None:
    for _ in when(tree.is_flat[i]):
        load.add(*_outer(link.rotation @ link.flat_axis, link))
