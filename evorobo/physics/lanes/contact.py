"""Ground contact and friction, as dampers on the velocity at the end of the step.

A damper can be folded into a link's inertia, so the step is stable with no constraint solver. The ground is a spring
with a dashpot. Friction is a damper whose strength is set anew each step, so that its force comes out near the cone.
"""

from evorobo.physics.lanes.data import FLAT, Block, Body, Link, Load, Point, Scratch, Tree
from evorobo.physics.lanes.spatial import Inertia, Wrench
from evorobo.physics.lanes.terrain import UP, measure
from evorobo.simd import Lanes, Mask, Vec3, inline, traced

FIRST_LOAD = 0.55  # A landing point has no load to go by. Its spring's is taken, up to this share of the weight.
FASTEST_ESCAPE = 0.2  # m/s. A point that got deep into the ground is eased out, not thrown.
REPAID, MOST_REPAID = 0.55, 0.7  # Of the last step's excess friction, and of this step's cone.


def _press(point: Point, link: Link, body: Body, normal: Vec3) -> Mask:
    """Sets the normal force of a point that would end the step under the ground, and its friction cone."""
    dt, depth = body.dt, point.depth
    velocity = link.velocity.at(point.arm)
    rising = velocity.dot(normal)
    point.sliding, ahead = velocity - normal * rising, depth - dt * rising
    # A resting point stays in contact unless it would outrun a step of free fall. Else a light limb would chatter.
    on = (ahead > (point.load > 0.0).select(body.gravity.dot(normal) * dt * dt)).select(point.near)
    damping = body.damping.max(body.stiffness * depth * (1 / FASTEST_ESCAPE))
    dashpot = on * (body.stiffness * dt + (depth > 0.0).select(damping))
    point.push, point.dashpot = on * body.stiffness * depth - dashpot * rising, dashpot
    point.cone = on * body.friction * point.load.max((body.stiffness * ahead).min(FIRST_LOAD * body.weight))
    point.load *= on  # A point that lands in no lane is not weighed.
    return on > 0.0


@traced
def _rub(point: Point, body: Body) -> None:
    """Sets `grip` and `drag`, for a force of grip - drag * velocity.

    A damper set for the present speed grips too hard on a point that is speeding up. So it is set for the speed that is
    expected next, and what it still gave in excess is taken from the next step. A point that sticks also keeps its last
    force, and so does not creep.
    """
    sliding, cone, slip_speed = point.sliding, point.cone, body.slip_speed
    was_down, speed = point.load > 0.0, sliding.norm()
    expected = speed + was_down.select((speed - point.speed).max(0.0))
    last = point.grip - sliding * point.drag
    strength = last.norm()
    cone -= was_down.select((REPAID * (strength - cone)).clip(0.0, MOST_REPAID * cone))
    stuck = (1.0 - expected / slip_speed).max(0.0)
    point.grip = last * was_down.select(stuck * (cone / strength).min(1.0))
    point.drag, point.speed = cone / expected.max(slip_speed), speed


def _bear(point: Point, body: Body, load: Load, normal: Vec3) -> None:
    dt, arm, drag = body.dt, point.arm, point.drag
    line, force = Wrench.of(normal, arm), normal * point.push + point.grip - point.sliding * drag
    inertia = Inertia.point(dt * drag, arm) + Inertia.outer(line, line * (dt * (point.dashpot - drag)))
    load.add(inertia, Wrench.of(-force, arm))


def _weigh(point: Point, link: Link, body: Body, normal: Vec3) -> None:
    """The normal force that the step turned out to need."""
    point.load = (point.push - point.dashpot * body.dt * link.acceleration.at(point.arm).dot(normal)).max(0.0)


# On flat ground most of the arithmetic is on zeros, and vanishes.
_press_flat, _press_any = traced(_press, normal=UP), traced(_press)
_bear_flat, _bear_any = traced(_bear, normal=UP), traced(_bear)
_weigh_flat, _weigh_any = traced(_weigh, normal=UP), traced(_weigh)


@inline
def find_contacts(tree: Tree, block: Block, scratch: Scratch, near: int) -> int:
    """Lists which of so many near points touch the ground in any lane, and returns how many do."""
    body, count = block.body[0], 0
    scratch.contacts[:] = 0
    for k in scratch.near[:near]:
        point, link = block.points[k], block.links[tree.owner[k]]
        measure(tree, block, tree.owner[k], k)
        lands = _press_flat(point, link, body) if tree.terrain == FLAT else _press_any(point, link, body, point.normal)
        scratch.touching[count] = k
        scratch.contacts[tree.owner[k]] += lands
        count += lands
    for k in scratch.touching[:count]:
        _rub(block.points[k], body)
    return count


@inline
def bear(tree: Tree, point: Point, body: Body, load: Load) -> None:
    """Adds a contact to its link's load."""
    if tree.terrain == FLAT:
        _bear_flat(point, body, load)
    else:
        _bear_any(point, body, load, point.normal)


@inline
def weigh(tree: Tree, point: Point, link: Link, body: Body) -> None:
    if tree.terrain == FLAT:
        _weigh_flat(point, link, body)
    else:
        _weigh_any(point, link, body, point.normal)


@traced
def lift_off(link: Link) -> None:
    link.on_ground = link.in_stance = Lanes.of(0.0)


@traced
def feel(point: Point, link: Link) -> None:
    link.on_ground = (point.load > 0.0).select(1.0, link.on_ground)


@traced
def skim(point: Point, link: Link, body: Body) -> None:
    is_low = (point.depth + body.stance_height > 0.0) | (point.load > 0.0)
    link.in_stance = (is_low & (point.near > 0.0)).select(1.0, link.in_stance)
