"""Ground contact and friction, as dampers on the velocity at the end of the step."""

from evorobo.physics.lanes.data import Body, Link, Load, Point
from evorobo.physics.lanes.spatial import Inertia, Wrench
from evorobo.simd import traced


@traced
def press(point: Point, link: Link, body: Body, load: Load) -> None:
    creep, guess, lead = body.tune
    keep, repay, grow = body.tune3
    dt, arm, normal, depth = body.dt, point.arm, point.normal, point.depth
    velocity = link.velocity.at(arm)
    rising = velocity.dot(normal)
    sliding = velocity - normal * rising
    ahead = depth - dt * rising
    on = (ahead > 0.0).select(point.near)
    spring = on * body.stiffness * depth
    dashpot = on * (body.stiffness * dt + (depth > 0.0).select(body.damping))
    touching = point.load > 0.0
    carried = (point.load + touching.select(grow * point.rise)).max((body.stiffness * ahead).min(guess * body.weight))
    cone = on * body.friction * carried
    ext = sliding + (point.change - normal * point.change.dot(normal)) * touching.select(lead)
    speed = sliding.norm().max(ext.norm())
    cone = (cone - touching.select(repay * point.debt)).max(0.3 * cone)
    drag = cone / speed.max(creep)
    grip = point.grip * touching.select(keep * (1.0 - speed / creep).max(0.0) * (cone / (point.grip.norm() + 1e-12)).min(1.0))
    point.grip = grip
    point.velocity, point.spring, point.dashpot, point.drag = velocity, spring, dashpot, drag
    load.wrench += Wrench.of(normal * (spring - dashpot * rising) + grip - sliding * drag, arm)
    line = Wrench.of(normal, arm)
    load.inertia += Inertia.point(dt * drag, arm) + Inertia.outer(line, line * (dt * (dashpot - drag)))


@traced
def weigh(point: Point, link: Link, body: Body) -> None:
    velocity = point.velocity + link.acceleration.at(point.arm) * body.dt
    rising = velocity.dot(point.normal)
    load = (point.spring - point.dashpot * rising).max(0.0)
    point.rise = load - point.load
    point.load = load
    point.change = velocity - point.velocity
    point.grip -= (velocity - point.normal * rising) * point.drag
    point.debt = (point.grip.norm() - body.friction * load).max(0.0)


@traced
def lift_off(link: Link) -> None:
    link.on_ground = link.on_ground * 0.0


@traced
def feel(point: Point, link: Link) -> None:
    link.on_ground = (point.load > 0.0).select(1.0, link.on_ground)
