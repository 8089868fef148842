"""Featherstone's articulated-body algorithm, with contacts and servos folded into the inertia.

The inward pass reduces the tree to one rigid body. The outward pass hands its acceleration back down.
"""

from evorobo.physics.lanes.contact import hover, lands, press, weigh
from evorobo.physics.lanes.data import WATER, Block, Body, Link, Load, Scratch, Tree
from evorobo.physics.lanes.joints import joint_torque
from evorobo.physics.lanes.spatial import Inertia, Motion, Wrench
from evorobo.physics.lanes.terrain import measure
from evorobo.physics.lanes.water import immerse
from evorobo.simd import Mat3, Sym3, inline, traced


@traced
def _own_load(link: Link, body: Body, load: Load) -> None:
    """The link's own inertia, weight and velocity terms."""
    rotation, spin, drift = link.rotation, link.velocity.angular, link.drift
    centre, a, b = rotation @ link.centre, rotation @ link.moment_a, rotation @ link.moment_b
    tensor = Sym3.scalar(link.moment) + Mat3.outer(a, a).upper() + Mat3.outer(b, b).upper()
    own = Inertia.point(link.mass, centre)
    load.inertia = Inertia(own.angular + tensor, own.coupling, own.linear)
    torque = (tensor @ spin).cross(spin) - tensor @ drift.angular
    force = (body.gravity - drift.at(centre) - spin.cross(spin.cross(centre))) * link.mass
    load.wrench = Wrench(torque, force).shifted(centre)


@traced
def _solve_joint(link: Link, body: Body, load: Load) -> None:
    axis = link.rotation.z
    line = load.inertia.about(axis)
    about_axis = line.torque.dot(axis)
    torque, added = joint_torque(link, body, about_axis)
    mobility = link.free / (about_axis + added)
    link.unhindered, link.reaction = (torque + load.wrench.torque.dot(axis)) * mobility, line * mobility
    load.line = line


@traced
def _pass_on(link: Link, load: Load, parents_load: Load) -> None:
    parents_load.wrench += (load.wrench - load.line * link.unhindered).shifted(link.arm)
    parents_load.inertia += (load.inertia - Inertia.outer(load.line, link.reaction)).shifted(link.arm)


@traced
def _accelerate_torso(torso: Link, load: Load) -> None:
    torso.acceleration = load.inertia.solve(load.wrench)


@traced
def _accelerate(link: Link, parent: Link, body: Body) -> None:
    carried = Motion(parent.acceleration.angular, parent.acceleration.at(link.arm))
    turning = link.unhindered - link.reaction.dot(carried)
    link.acceleration = Motion(carried.angular + link.rotation.z * turning, carried.linear)
    speed = link.speed + body.dt * turning
    link.speed = speed
    link.angle += body.dt * speed
    link.torque -= link.softening * turning
    body.energy += body.dt * abs(link.torque * speed)


@traced
def _move_torso(torso: Link, body: Body) -> None:
    velocity = torso.velocity + torso.acceleration * body.dt
    torso.velocity = velocity
    body.position += velocity.linear * body.dt
    body.orientation = body.orientation.turned(velocity.angular * body.dt)


@inline
def inward(tree: Tree, block: Block, scratch: Scratch) -> None:
    body, links, loads = block.body[0], block.links, scratch.loads
    for i in range(len(links)):
        _own_load(links[i], body, loads[i])
    for i in range(len(links)):
        for n in range(scratch.first_near[i], scratch.first_near[i + 1]):
            measure(tree, block, i, scratch.near[n])
            if lands(block.points[scratch.near[n]], links[i], body):
                press(block.points[scratch.near[n]], links[i], body, loads[i])
            else:
                hover(block.points[scratch.near[n]])
        if tree.terrain == WATER:
            for k in range(tree.first_hull[i], tree.first_hull[i + 1]):
                immerse(block.hulls[k], links[i], body, loads[i])
    for d in range(len(tree.first_level) - 1):
        for n in range(tree.first_level[d], tree.first_level[d + 1]):
            i = tree.deepest_first[n]
            _solve_joint(links[i], body, loads[i])
        for n in range(tree.first_level[d], tree.first_level[d + 1]):
            i = tree.deepest_first[n]
            _pass_on(links[i], loads[i], loads[tree.parent[i]])
    _accelerate_torso(links[0], loads[0])


@inline
def outward(tree: Tree, block: Block, scratch: Scratch) -> None:
    """Also integrates, by semi-implicit Euler."""
    body, links = block.body[0], block.links
    _move_torso(links[0], body)
    for i in range(len(links)):
        if i:
            _accelerate(links[i], links[tree.parent[i]], body)
        for n in range(scratch.first_near[i], scratch.first_near[i + 1]):
            weigh(block.points[scratch.near[n]], links[i], body)
