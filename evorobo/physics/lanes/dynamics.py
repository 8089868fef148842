"""Featherstone's articulated-body algorithm, with contacts and servos folded into the inertia.

The inward pass reduces the tree to one rigid body. The outward pass hands its acceleration back down. Each loop does
one stage for links that do not wait for each other, so that the processor can overlap them.
"""

from evorobo.physics.lanes.contact import bear
from evorobo.physics.lanes.data import SLIDES, WATER, Block, Body, Link, Load, Scratch, Tree, has
from evorobo.physics.lanes.inertia import gather
from evorobo.physics.lanes.joints import drive, solve_joint
from evorobo.physics.lanes.mimics import couple
from evorobo.physics.lanes.water import immerse
from evorobo.simd import inline, traced


@inline
def inward(tree: Tree, block: Block, scratch: Scratch) -> None:
    body, links, loads, borne = block.body[0], block.links, scratch.loads, 0
    for i in range(1, len(links)):
        drive(tree, i, links[i], body)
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
                solve_joint(tree, i, links[i], links[tree.parent[i]], body, loads[tree.chain[i]])
    couple(tree, tree.mimics, block, loads[0])


@traced
def _move_torso(torso: Link, body: Body, load: Load) -> None:
    acceleration = load.inertia.solve(-load.wrench)
    velocity = torso.velocity + acceleration * body.dt
    torso.acceleration, torso.velocity = acceleration, velocity
    body.position += velocity.linear * body.dt
    body.orientation = body.orientation.turned(velocity.angular * body.dt)


def _move_joint(link: Link, parent: Link, body: Body, slides: bool) -> None:
    turning = (link.effort - link.line.dot(parent.acceleration)) * (1.0 / link.pivot)
    link.acceleration = parent.acceleration + link.axis(slides) * turning
    speed, torque = link.speed + body.dt * turning, link.torque - link.softening * turning
    link.speed, link.torque = speed, torque
    link.angle += body.dt * speed
    body.energy += body.dt * abs(torque * speed)


_move_hinge, _move_slider = traced(_move_joint, slides=False), traced(_move_joint, slides=True)


@inline
def outward(tree: Tree, block: Block, scratch: Scratch) -> None:
    """Also integrates, by semi-implicit Euler."""
    body, links = block.body[0], block.links
    _move_torso(links[0], body, scratch.loads[0])
    for i in tree.deepest_first[-2::-1]:
        if has(tree.traits, i, SLIDES):
            _move_slider(links[i], links[tree.parent[i]], body)
        else:
            _move_hinge(links[i], links[tree.parent[i]], body)
