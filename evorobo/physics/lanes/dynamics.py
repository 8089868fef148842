"""Featherstone's articulated-body algorithm, with contacts and servos folded into the inertia.

The inward pass reduces the tree to one rigid body. The outward pass hands its acceleration back down, and integrates by
semi-implicit Euler. Each loop does one stage for links that do not wait for each other, so that they can overlap.
"""

from evorobo.physics.lanes.contact import bear, find_contacts, weigh
from evorobo.physics.lanes.data import Block, Body, Link, Load
from evorobo.physics.lanes.inertia import gather, gather_torso, hang
from evorobo.physics.lanes.joints import drive, solve_joint
from evorobo.physics.lanes.kinematics import place_limb, place_torso
from evorobo.physics.lanes.mimics import couple
from evorobo.physics.lanes.terrain import find_near
from evorobo.physics.lanes.tree import RESISTS, SLIDES, Limb, Tree
from evorobo.physics.lanes.water import immerse
from evorobo.simd import Numbers, Whole, either, when


def step(tree: Tree, block: Block, angles: Numbers, begins_tick: Whole) -> None:
    place_torso(tree, block)
    for _ in when(begins_tick):
        find_near(tree, block, 0)
    find_contacts(tree, block, 0)
    gather_torso(tree, block)
    _surround(tree, block, 0)
    for limb in tree.limbs():
        place_limb(tree, block, limb)
        for _ in when(begins_tick):
            for i in limb.links():
                find_near(tree, block, i)
        for i in limb.links():
            find_contacts(tree, block, i)
        for i in limb.links():
            drive(tree, i, block.links[i], block.body, angles[i - 1])
        _inward(tree, block, limb)
    couple(tree, block)
    _outward(tree, block)


def _surround(tree: Tree, block: Block, i: Whole) -> None:
    """Adds the ground's forces, or the water's, to a link's load."""
    load = block.loads[tree.chain[i]]
    bear(tree, block, i, load)
    for k in tree.hulls(i) if tree.terrain == "water" else ():
        immerse(block.hulls[k], block.links[i], block.body, load)


def _inward(tree: Tree, block: Block, limb: Limb) -> None:
    for depth in limb.depths():
        for i in limb.level(depth):
            gather(tree, block, i)
            _surround(tree, block, i)
        for i in limb.level(depth):
            solve_joint(tree, i, block.links[i], block.body, block.loads[tree.chain[i]])
    for i in limb.hips():
        hang(tree, block, i, block.loads[0])


def _outward(tree: Tree, block: Block) -> None:
    _move_torso(block.links[0], block.body, block.loads[0])
    weigh(tree, block, 0)
    for i in tree.links():
        link, parent = block.links[i], block.links[tree.parent[i]]
        for slides in either(tree.traits[i] & SLIDES):
            _move_joint(link, parent, block.body, slides)
        for _ in when(tree.traits[i] & RESISTS):
            link.sway = link.line.dot(parent.acceleration)
        weigh(tree, block, i)


def _move_torso(torso: Link, body: Body, load: Load) -> None:
    torso.acceleration = load.inertia.solve(-load.wrench)
    body.velocity += torso.acceleration.rotated(body.to_world) * body.dt
    body.position += body.velocity.linear * body.dt
    body.orientation = body.orientation.turned(body.velocity.angular * body.dt)


def _move_joint(link: Link, parent: Link, body: Body, slides: bool) -> None:
    turning = (link.effort - link.line.dot(parent.acceleration)) * (1.0 / link.pivot)
    link.acceleration = parent.acceleration + link.axis(slides) * turning
    speed, torque = link.speed + body.dt * turning, link.torque - link.softening * turning
    link.speed, link.torque = speed, torque
    link.angle += body.dt * speed
    body.energy += body.dt * abs(torque * speed)
