"""Ground contact and friction, as dampers on the velocity at the end of the step.

A damper can be folded into a link's inertia, so the step is stable with no constraint solver. The ground is a spring
with a dashpot. Friction is a damper whose strength is set anew each step, so that its force comes out near the cone.
"""

from evorobo.physics.lanes.data import Body, Link, Load, Point
from evorobo.physics.lanes.spatial import Inertia, Wrench
from evorobo.simd import Lanes, Mask, Vec3, traced

FIRST_LOAD = 0.55  # A landing point has no load to go by. Its spring's is taken, up to this share of the weight.
FASTEST_ESCAPE = 0.2  # m/s. A point that got deep into the ground is eased out, not thrown.
REPAID, MOST_REPAID = 0.55, 0.7  # Of the last step's excess friction, and of this step's cone.


def _friction(point: Point, sliding: Vec3, cone: Lanes, slip_speed: Lanes) -> None:
    """Sets `grip` and `drag`, for a force of grip - drag * velocity.

    A damper set for the present speed grips too hard on a point that is speeding up. So it is set for the speed that is
    expected next, and what it still gave in excess is taken from the next step. A point that sticks also keeps its last
    force, and so does not creep.
    """
    was_down, speed = point.load > 0.0, sliding.norm()
    expected = speed + was_down.select((speed - point.speed).max(0.0))
    last = point.grip - sliding * point.drag
    strength = last.norm()
    cone -= was_down.select((REPAID * (strength - cone)).clip(0.0, MOST_REPAID * cone))
    stuck = (1.0 - expected / slip_speed).max(0.0)
    point.grip = last * was_down.select(stuck * (cone / strength).min(1.0))
    point.drag, point.speed = cone / expected.max(slip_speed), speed


def _lands(point: Point, link: Link, body: Body) -> Mask:
    """A resting point stays in contact unless it would outrun a step of free fall. Else a light limb would chatter."""
    dt, normal = body.dt, point.normal
    ahead = point.depth - dt * link.velocity.at(point.arm).dot(normal)
    return (ahead > (point.load > 0.0).select(body.gravity.dot(normal) * dt * dt)) & (point.near > 0.0)


lands = traced(_lands)


@traced
def hover(point: Point) -> None:
    """All that `press` would do to a point that lands in no lane."""
    point.push = point.dashpot = Lanes.of(0.0)


@traced
def press(point: Point, link: Link, body: Body, load: Load) -> None:
    """Adds a point's contact to its link's load, if it would end the step under the ground."""
    dt, arm, normal, depth = body.dt, point.arm, point.normal, point.depth
    velocity = link.velocity.at(arm)
    rising = velocity.dot(normal)
    sliding, ahead = velocity - normal * rising, depth - dt * rising
    on = _lands(point, link, body).select(1.0)
    damping = body.damping.max(body.stiffness * depth * (1 / FASTEST_ESCAPE))
    dashpot = on * (body.stiffness * dt + (depth > 0.0).select(damping))
    point.push, point.dashpot = on * body.stiffness * depth - dashpot * rising, dashpot
    carried = point.load.max((body.stiffness * ahead).min(FIRST_LOAD * body.weight))
    _friction(point, sliding, on * body.friction * carried, body.slip_speed)
    load.wrench += Wrench.of(normal * point.push + point.grip - sliding * point.drag, arm)
    line = Wrench.of(normal, arm)
    load.inertia += Inertia.point(dt * point.drag, arm) + Inertia.outer(line, line * (dt * (dashpot - point.drag)))


@traced
def weigh(point: Point, link: Link, body: Body) -> None:
    """The normal force that the step turned out to need."""
    point.load = (point.push - point.dashpot * body.dt * link.acceleration.at(point.arm).dot(point.normal)).max(0.0)


@traced
def lift_off(link: Link) -> None:
    link.on_ground = Lanes.of(0.0)


@traced
def feel(point: Point, link: Link) -> None:
    link.on_ground = (point.load > 0.0).select(1.0, link.on_ground)
