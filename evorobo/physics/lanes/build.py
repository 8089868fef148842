"""Lays robots and worlds out as the lane engine's arrays."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evorobo.brains import CONTROL_RATE
from evorobo.physics import surface
from evorobo.physics.buoyancy import fluid
from evorobo.physics.lanes import data
from evorobo.physics.pairs import colliding_links, leg_of_links, on_different_legs
from evorobo.robot import Array, Joint, Link, Pose, Robot, Rough, Servo, Shape, Steps, Water, World
from evorobo.robot.solids import solid
from evorobo.simd import WIDTH, Row, Rows

# Contact is given per kilogram of robot, so that a light robot and a heavy one sink and bounce alike, and per step, so
# that a finer step brings the ground nearer to rigid and friction nearer to Coulomb's.
STIFFNESS, DAMPING = 0.6, 0.27
SLIP_STEPS = 1.2  # Friction is fully sliding above the speed that it would stop in so many steps.
MARGIN, SKIN = 0.02, 0.005  # Of the robot's size.
TURN_PER_TICK = 0.2  # Radians. A link that turns faster may meet the ground a step late.
ABSENT = -1e3  # The radius of a lost link's shapes.
TERRAINS = {"flat": data.FLAT, "steps": data.STEPS, "rough": data.ROUGH, "water": data.WATER}

NO_JOINT = Joint("", Pose(), (0.0, 0.0, 1.0), Servo(0.0, 0.0))

Fields = dict[str, Any]


def build_tree(robot: Robot, world: World, rate: int) -> data.Tree:
    points = [_points(link, link, surface.spacing(robot, world)) for link in robot.links]
    first_hull = np.cumsum([0] + [len(link.shapes) for link in robot.links])
    depth = np.array([len(robot.path(i)) - 1 for i in range(len(robot.links))])
    legs = leg_of_links(robot)
    pairs = [
        (i, j, on_different_legs(legs, a, b))
        for a, b in colliding_links(robot)
        for i in range(first_hull[a], first_hull[a + 1])
        for j in range(first_hull[b], first_hull[b + 1])
    ]
    return data.Tree(
        parent=np.array([max(link.parent, 0) for link in robot.links], np.uint32),
        deepest_first=np.argsort(-depth, kind="stable")[:-1].astype(np.uint32),
        first_level=np.cumsum([0, *np.bincount(depth)[:0:-1]], dtype=np.uint32),
        first_point=np.cumsum([0, *map(len, points)], dtype=np.uint32),
        is_rim=np.array([point.rim.any() for owned in points for point in owned], np.uint32),
        first_hull=first_hull.astype(np.uint32),
        pairs=np.array(pairs, np.uint32).reshape(-1, 3),
        feet=np.array([leg.foot for leg in robot.legs], np.uint32),
        heights=np.ravel(world.terrain.grid() if isinstance(world.terrain, Rough) else []).astype(np.float32),
        terrain=TERRAINS[world.terrain.kind],
        substeps=rate // CONTROL_RATE,
        # Seven shares no factor with the control rate, so a periodic gait is seen at new phases in each period.
        overlap_ticks=7 if rate <= 4 * CONTROL_RATE else 2,
    )


def build_scratch(tree: data.Tree) -> data.Scratch:
    near, first_near = np.zeros(len(tree.is_rim) + 1, np.uint32), np.zeros(len(tree.parent) + 1, np.uint32)
    return data.Scratch(data.Load.zeros(len(tree.parent)), near, first_near)


def build_blocks(robots: Sequence[Robot], worlds: Sequence[World], rate: int, clearance: float) -> data.Block:
    """A lane for each robot in its world, in the standing pose. The last one fills the spare lanes."""
    lanes = [_lane(robot, world, robots[0], rate, clearance) for robot, world in zip(robots, worlds, strict=True)]
    return data.Block(*(_rows(kind, [lane[n] for lane in lanes]) for n, kind in enumerate(data.KINDS)))


def in_lanes(values: NDArray[Any]) -> NDArray[Any]:
    """(robot, ...) as (block, ..., lane). The last robot fills the spare lanes."""
    filled = values[np.minimum(np.arange(len(values) + -len(values) % WIDTH), len(values) - 1)]
    return np.ascontiguousarray(np.moveaxis(filled.reshape(len(filled) // WIDTH, WIDTH, *values.shape[1:]), 1, -1))


def _rows(kind: type[Row], lanes: list[list[Fields]]) -> Rows:
    rows = kind.zeros(-(-len(lanes) // WIDTH), len(lanes[0]))
    for name in lanes[0][0] if lanes[0] else ():
        values = np.array([[fields[name] for fields in lane] for lane in lanes], np.float32)
        rows[name] = in_lanes(values.reshape(len(lanes), len(lanes[0]), -1))
    return rows


def _lane(robot: Robot, world: World, like: Robot, rate: int, clearance: float) -> list[list[Fields]]:
    bases = [np.eye(3)] + [_basis(np.array(joint.axis)) for joint in robot.joints]
    apart = surface.spacing(like, world)
    links, points, hulls = [], [], []
    for link, model, basis in zip(robot.links, like.links, bases, strict=True):
        links.append(_mass(link, basis) | _joint(link, basis, bases[link.parent]))
        points += [_point(link, point, basis, MARGIN * like.size) for point in _points(link, model, apart)]
        hulls += [_hull(link, shape, basis, world, SKIN * like.size) for shape in link.shapes]
    body = _body(robot, world, rate) | {"margin": MARGIN * like.size, "skin": SKIN * like.size}
    body["position"] = 0, 0, surface.starting_height(robot, world) + clearance
    return [[body], links, points, hulls]


def _basis(axis: Array) -> Array:
    """Axes whose z is the joint's axis."""
    x = np.eye(3)[np.argmin(np.abs(axis))]
    x -= (x @ axis) * axis
    x /= np.linalg.norm(x)
    return np.column_stack([x, np.cross(axis, x), axis])


def _body(robot: Robot, world: World, rate: int) -> Fields:
    stairs = world.terrain if isinstance(world.terrain, Steps) else Steps()
    return {
        "dt": 1 / rate,
        "rate": rate,
        "gravity": world.gravity_vector,
        "friction": world.friction,
        "stiffness": STIFFNESS * robot.mass * rate**2,
        "damping": DAMPING * robot.mass * rate,
        "slip_speed": max(SLIP_STEPS * world.friction * world.gravity / rate, 1e-3),
        "weight": world.gravity * robot.mass,
        "stairs": (stairs.start, stairs.run, stairs.rise),
        "stair_count": stairs.count,
        "cell": world.terrain.spacing if isinstance(world.terrain, Rough) else 1.0,
        "ceiling": world.terrain.highest,
        "orientation": (0, 0, 0, 1),
    }


def _mass(link: Link, basis: Array) -> Fields:
    present = not link.lost
    moments, axes = np.linalg.eigh(basis.T @ link.inertia.tensor @ basis * present)
    _, a, b = (axes * np.sqrt(moments - moments[0])).T
    centre = link.inertia.centre @ basis
    return {"mass": link.inertia.mass * present, "centre": centre, "moment": moments[0], "moment_a": a, "moment_b": b}


def _joint(link: Link, basis: Array, parents_basis: Array) -> Fields:
    joint = link.joint or NO_JOINT
    frame = parents_basis.T @ joint.origin.rotation @ basis
    free = not (link.lost or joint.locked)
    return {
        "offset": joint.origin.xyz @ parents_basis,
        "joint_x": frame[:, 0],
        "joint_y": frame[:, 1],
        "free": free,
        "max_torque": joint.servo.max_torque,
        "max_speed": joint.servo.max_speed,
        "gain": joint.servo.gain,
        "damping": joint.damping,
        "rotor": joint.rotor_inertia if free else 1.0,  # Keeps a massless, lost link from dividing by zero.
        "lower": joint.lower,
        "upper": joint.upper,
        "angle": joint.rest,
    }


def _points(link: Link, like: Link, apart: float) -> list[surface.Point]:
    pairs = zip(link.shapes, like.shapes, strict=True)
    return [point for shape, model in pairs for point in surface.points(shape, model, apart)]


def _point(link: Link, point: surface.Point, basis: Array, margin: float) -> Fields:
    radius = ABSENT if link.lost else point.radius
    reach = radius + np.linalg.norm(point.rim) + TURN_PER_TICK * np.linalg.norm(point.centre) + margin
    return {"centre": point.centre @ basis, "radius": radius, "rim": point.rim @ basis, "reach": reach}


def _hull(link: Link, shape: Shape, basis: Array, world: World, skin: float) -> Fields:
    order, core, rim, radius = solid(shape)
    fields = {
        "centre": shape.pose.xyz @ basis,
        "axes": shape.pose.rotation[:, order].T @ basis,
        "core": core,
        "rim": rim,
        "radius": ABSENT if link.lost else radius,
        "reach": math.hypot(*core, rim) + radius + skin / 2,
        "girth": math.hypot(*core[:2], rim) + radius + skin / 2,
    }
    if isinstance(world.terrain, Water):
        present = not link.lost
        displaced, drag, turning_drag, mass, moment = fluid(link, shape, world.terrain)
        fields |= {
            "half": np.array(shape.half)[order],
            "displaced": displaced * present,
            "mass": mass,
            "moment": moment,
        }
        fields |= {"drag": drag[order] * present, "turning_drag": turning_drag[order] * present}
    return fields
