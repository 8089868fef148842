"""Ground contact and friction, as dampers on the velocity at the end of the step."""

from evorobo.physics.lanes.data import Body, Link, Load, Point
from evorobo.physics.lanes.spatial import Inertia, Wrench
from evorobo.simd import traced


@traced
def press(point: Point, link: Link, body: Body, load: Load) -> None:
    creep, guess, lead = body.tune
    dt, arm, normal, depth = body.dt, point.arm, point.normal, point.depth
    velocity = link.velocity.at(arm)
    rising = velocity.dot(normal)
    sliding = velocity - normal * rising
    ahead = depth - dt * rising
    on = (ahead > 0.0).select(point.near)
    spring = on * body.stiffness * depth
    dashpot = on * (body.stiffness * dt + (depth > 0.0).select(body.damping))
    carried = point.load.max((body.stiffness * ahead).min(guess * body.weight))
    drag = on * body.friction * carried / sliding.norm().max(creep)
    point.velocity, point.spring, point.dashpot, point.drag = velocity, spring, dashpot, drag
    load.wrench += Wrench.of(normal * (spring - dashpot * rising) - sliding * drag, arm)
    line = Wrench.of(normal, arm)
    load.inertia += Inertia.point(dt * drag, arm) + Inertia.outer(line, line * (dt * (dashpot - drag)))


@traced
def weigh(point: Point, link: Link, body: Body) -> None:
    velocity = point.velocity + link.acceleration.at(point.arm) * body.dt
    point.load = (point.spring - point.dashpot * velocity.dot(point.normal)).max(0.0)


@traced
def lift_off(link: Link) -> None:
    link.on_ground = link.on_ground * 0.0


@traced
def feel(point: Point, link: Link) -> None:
    link.on_ground = (point.load > 0.0).select(1.0, link.on_ground)
