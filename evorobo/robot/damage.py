"""Damage: a function from a robot to a robot, typed as `lose:0,1`, `shorten:2:0.5`, `weaken:3:0.3`, ...

A robot without legs counts its limbs instead.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator

from evorobo.errors import InputError, unknown
from evorobo.robot.geometry import Array, Box, Mesh, Pose, Shape, Sphere, vector
from evorobo.robot.model import Inertia, Joint, Robot

Damage = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]


def lose(robot: Robot, leg: int) -> Robot:
    return robot.with_links({i: replace(robot.links[i], lost=True) for i in robot.limb_links(leg)})


def shorten(robot: Robot, leg: int, share: float) -> Robot:
    """The leg's last segment keeps this share of its length and of its mass."""
    foot = robot.tips[leg]
    link = robot.links[foot]
    tip = max(
        (np.array(shape.pose.xyz) for shape in link.shapes), key=lambda centre: centre @ centre, default=np.zeros(3)
    )
    if not tip.any():
        raise InputError(f"cannot shorten leg {leg}: its foot {link.name!r} has no length")
    squeeze = np.eye(3) - (1 - share) * np.outer(tip, tip) / (tip @ tip)
    tensor = np.array(link.inertia.tensor)
    moments = share * squeeze @ (np.trace(tensor) / 2 * np.eye(3) - tensor) @ squeeze
    inertia = Inertia.of(
        share * link.inertia.mass, squeeze @ link.inertia.centre, np.trace(moments) * np.eye(3) - moments
    )
    shapes = tuple(_squeezed(shape, squeeze) for shape in link.shapes)
    return robot.with_links({foot: replace(link, inertia=inertia, shapes=shapes)})


def _squeezed(shape: Shape, squeeze: Array) -> Shape:
    pose = Pose(vector(squeeze @ shape.pose.xyz), shape.pose.rpy)
    factors = np.linalg.norm(squeeze @ pose.rotation, axis=0)
    if isinstance(shape, Sphere):
        return replace(shape, pose=pose)
    if isinstance(shape, Mesh):
        return Mesh(tuple(map(vector, factors * np.array(shape.corners))), pose)
    if isinstance(shape, Box):
        return Box(vector(factors * shape.size), pose)
    return replace(shape, pose=pose, length=float(factors[2] * shape.length))


def weaken(robot: Robot, leg: int, share: float) -> Robot:
    """The leg's servos keep this share of their torque."""
    return _with_joints(robot, leg, lambda j: replace(j, servo=replace(j.servo, max_torque=share * j.servo.max_torque)))


def unpower(robot: Robot, leg: int) -> Robot:
    return weaken(robot, leg, 0.0)


def lock(robot: Robot, leg: int) -> Robot:
    """The leg's joints seize in the standing pose."""
    return _with_joints(robot, leg, lambda joint: replace(joint, lower=joint.rest, upper=joint.rest))


def slow(robot: Robot, leg: int, share: float) -> Robot:
    """The leg's servos keep this share of their speed."""
    return _with_joints(robot, leg, lambda j: replace(j, servo=replace(j.servo, max_speed=share * j.servo.max_speed)))


def reverse(robot: Robot, leg: int) -> Robot:
    """The leg's servos turn the wrong way from the standing pose."""

    def reversed_joint(joint: Joint) -> Joint:
        turned = replace(joint, origin=joint.pose_at(2 * joint.rest), axis=vector(np.negative(joint.axis)))
        return joint if joint.passive else turned

    return _with_joints(robot, leg, reversed_joint)


def bend(robot: Robot, leg: int, radians: float) -> Robot:
    """Each of the leg's servo horns has slipped by this angle."""
    return _with_joints(robot, leg, lambda j: j if j.slides or not j.driven else replace(j, origin=j.pose_at(radians)))


def burden(robot: Robot, leg: int, share: float) -> Robot:
    """A weight of this share of the robot's mass is stuck to the leg's last segment."""
    link = robot.links[robot.tips[leg]]
    inertia = replace(link.inertia, mass=link.inertia.mass + share * robot.mass)
    return robot.with_links({robot.tips[leg]: replace(link, inertia=inertia)})


def _with_joints(robot: Robot, leg: int, change: Callable[[Joint], Joint]) -> Robot:
    links = robot.limb_links(leg)
    return robot.with_links({i: replace(robot.links[i], joint=change(robot.joints[i - 1])) for i in links})


WHOLE = {"lose": lose, "unpower": unpower, "lock": lock, "reverse": reverse}
PARTIAL = {"shorten": shorten, "weaken": weaken, "slow": slow, "bend": bend, "burden": burden}

FORMS = [f"{kind}:LEGS" for kind in WHOLE] + [f"{kind}:LEGS:AMOUNT" for kind in PARTIAL]


def damaged(robot: Robot, damage: str | Iterable[str]) -> Robot:
    for text in [damage] if isinstance(damage, str) else damage:
        robot = _apply(robot, text)
    return robot


def _apply(robot: Robot, text: str) -> Robot:
    match = re.fullmatch(r"([a-z]+):(\d+(?:,\d+)*)(?::(-?\d*\.?\d+))?", re.sub(r"\s*([:,])\s*", r"\1", text.strip()))
    if not match or match[1] not in (WHOLE if match[3] is None else PARTIAL):
        raise InputError(f"cannot read the damage {text!r}; choose from: {', '.join(FORMS)} (such as weaken:0,1:0.3)")
    kind, legs, share = match.groups()
    if share and not 0 < float(share) < 1:
        raise InputError(f"damage {text!r}: the amount must lie between 0 and 1")
    mass = robot.mass
    for leg in sorted(set(map(int, legs.split(",")))):
        if leg >= len(robot.tips):
            raise InputError(
                f"damage {text!r}: {unknown('leg' if robot.legs else 'limb', leg, range(len(robot.tips)))}"
            )
        lighter = mass / robot.mass if kind == "burden" else 1  # Each weight is a share of the mass before any.
        robot = PARTIAL[kind](robot, leg, float(share) * lighter) if share else WHOLE[kind](robot, leg)
    return robot
