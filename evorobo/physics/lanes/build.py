"""Lays robots and worlds out in lanes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evorobo.physics import rollout, surface
from evorobo.physics.buoyancy import fluid
from evorobo.physics.lanes import data
from evorobo.physics.lanes.frames import Frame, frames, principal
from evorobo.physics.springs import step_inertia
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


NO_JOINT = Joint("", Pose(), (0.0, 0.0, 1.0), Servo(0.0, 0.0))

Fields = dict[str, Any]


def build_blocks(
    tree: data.Tree, robots: Sequence[Robot], worlds: Sequence[World], rate: int, clearance: float
) -> data.Block:
    """A lane for each robot in its world, in the standing pose. The last one fills the spare lanes."""
    lanes = [_lane(tree, robot, world, robots[0], rate, clearance) for robot, world in zip(robots, worlds, strict=True)]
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


def _lane(tree: data.Tree, robot: Robot, world: World, like: Robot, rate: int, clearance: float) -> list[list[Fields]]:
    apart, margin, skin = surface.spacing(like, world), MARGIN * like.size, SKIN * like.size
    links, points, hulls = [], [], []
    for link, model, frame, along in zip(robot.links, like.links, frames(robot), tree.along.tolist(), strict=True):
        owned = [_point(link, point, frame.basis, margin) for point in surface.link_points(link, model, apart)]
        reach = max((math.hypot(*point["centre"]) + point["reach"] for point in owned), default=ABSENT)
        links.append(
            _mass(link, frame.basis) | _joint(link, frame, along, rate) | _mimic(link, robot) | {"reach": reach}
        )
        points += owned
        hulls += [_hull(link, shape, frame.basis, world, skin) for shape in link.shapes]
    body = _body(robot, world, rate) | {
        "margin": margin,
        "skin": skin,
        "stance_height": rollout.STANCE_HEIGHT * like.size,
    }
    body["position"] = 0, 0, surface.starting_height(robot, world) + clearance
    return [[body], links, points, hulls]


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
    moment, long, flat = principal(link)
    return {
        "mass": link.inertia.mass * (not link.lost),
        "centre": link.inertia.centre @ basis,
        "moment": moment,
        "long_axis": long @ basis,
        "flat_axis": flat @ basis,
    }


def _joint(link: Link, frame: Frame, along: int, rate: int) -> Fields:
    joint = link.joint or NO_JOINT
    phase, sense = frame.turn(along)
    return {
        "offset": frame.offset,
        "joint_x": frame.joint[:, 0],
        "joint_y": frame.joint[:, 1],
        "phase": phase,
        "sense": sense,
        "max_torque": joint.servo.max_torque,
        "max_speed": joint.servo.max_speed,
        "gain": joint.servo.gain,
        "damping": joint.damping,
        "rotor": math.inf if link.lost or joint.locked else step_inertia(joint, 1 / rate),
        "lower": joint.lower,
        "upper": joint.upper,
        "angle": joint.rest,
        "friction": joint.friction,
        "stiffness": joint.spring.stiffness,
        "neutral": joint.spring.neutral,
    }


def _mimic(link: Link, robot: Robot) -> Fields:
    """Nothing, unless the robot has a mimic joint."""
    fields = dict.fromkeys(("multiplier", "shift", "is_coupled") if robot.mimics else (), 0.0)
    for follower, leader, mimic in robot.mimics:
        if link is robot.links[follower + 1]:
            is_broken = link.lost or robot.links[leader + 1].lost
            is_seized = robot.joints[follower].locked and robot.joints[leader].locked
            return {"multiplier": mimic.multiplier, "shift": mimic.offset, "is_coupled": not (is_broken or is_seized)}
    return fields


def _point(link: Link, point: surface.Point, basis: Array, margin: float) -> Fields:
    radius = ABSENT if link.lost else point.radius
    reach = radius + math.hypot(*point.rim) + TURN_PER_TICK * math.hypot(*point.centre) + margin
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
