"""Featherstone's articulated-body algorithm, with contacts and servos folded into the inertia.

The inward pass reduces the tree to one rigid body. The outward pass hands its acceleration back down. Each loop does
one stage for links that do not wait for each other, so that the processor can overlap them.
"""

from evorobo.physics.lanes.contact import bear
from evorobo.physics.lanes.data import WATER, Block, Body, Link, Load, Scratch, Tree
from evorobo.physics.lanes.inertia import gather
from evorobo.physics.lanes.joints import drive, solve_joint
from evorobo.physics.lanes.water import immerse
from evorobo.simd import inline, traced


@inline
def inward(tree: Tree, block: Block, scratch: Scratch) -> None:
    body, links, loads, borne = block.body[0], block.links, scratch.loads, 0
    for i in range(1, len(links)):
        drive(links[i], body)
    for d in range(len(tree.first_level) - 1):
        level = tree.deepest_first[tree.first_level[d] : tree.first_level[d + 1]]
        for i in level:
            gather(tree, block, scratch, i)
            for k in scratch.touching[borne : borne + scratch.contacts[i]]:
                bear(tree, block.points[k], body, loads[tree.chain[i]])
            borne += scratch.contacts[i]
            if tree.terrain == WATER:
                for k in range(tree.first_hull[i], tree.first_hull[i + 1]):
                    immerse(block.hulls[k], links[i], body, loads[tree.chain[i]])
        for i in level:
            if i:
                solve_joint(links[i], body, loads[tree.chain[i]])


@traced
def _move_torso(torso: Link, body: Body, load: Load) -> None:
    acceleration = load.inertia.solve(-load.wrench)
    velocity = torso.velocity + acceleration * body.dt
    torso.acceleration, torso.velocity = acceleration, velocity
    body.position += velocity.linear * body.dt
    body.orientation = body.orientation.turned(velocity.angular * body.dt)


@traced
def _move_joint(link: Link, parent: Link, body: Body) -> None:
    turning = (link.effort - link.line.dot(parent.acceleration)) * (1.0 / link.pivot)
    link.acceleration = parent.acceleration + link.axis * turning
    speed, torque = link.speed + body.dt * turning, link.torque - link.softening * turning
    link.speed, link.torque = speed, torque
    link.angle += body.dt * speed
    body.energy += body.dt * abs(torque * speed)


@inline
def outward(tree: Tree, block: Block, scratch: Scratch) -> None:
    """Also integrates, by semi-implicit Euler."""
    body, links = block.body[0], block.links
    _move_torso(links[0], body, scratch.loads[0])
    for i in tree.deepest_first[-2::-1]:
        _move_joint(links[i], links[tree.parent[i]], body)
