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
from evorobo.robot.geometry import Array, Box, Pose, Shape, Sphere, vector
from evorobo.robot.model import Inertia, Joint, Robot

Damage = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]
FORMS = "lose:LEGS, shorten:LEGS:SHARE, weaken:LEGS:SHARE, unpower:LEGS, lock:LEGS (such as lose:0,1 or weaken:3:0.3)"


def lose(robot: Robot, leg: int) -> Robot:
    return robot.with_links({i: replace(robot.links[i], lost=True) for i in robot.limb_links(leg)})


def shorten(robot: Robot, leg: int, share: float) -> Robot:
    """The leg's last segment keeps this share of its length and of its mass."""
    foot = robot.tips[leg]
    link = robot.links[foot]
    tip = max((np.array(shape.pose.xyz) for shape in link.shapes), key=lambda centre: centre @ centre)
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


def _with_joints(robot: Robot, leg: int, change: Callable[[Joint], Joint]) -> Robot:
    links = robot.limb_links(leg)
    return robot.with_links({i: replace(robot.links[i], joint=change(robot.joints[i - 1])) for i in links})


WHOLE = {"lose": lose, "unpower": unpower, "lock": lock}
PARTIAL = {"shorten": shorten, "weaken": weaken}


def damaged(robot: Robot, damage: str | Iterable[str]) -> Robot:
    for text in [damage] if isinstance(damage, str) else damage:
        robot = _apply(robot, text)
    return robot


def _apply(robot: Robot, text: str) -> Robot:
    match = re.fullmatch(r"([a-z]+):(\d+(?:,\d+)*)(?::(-?\d*\.?\d+))?", re.sub(r"\s*([:,])\s*", r"\1", text.strip()))
    if not match or match[1] not in (WHOLE if match[3] is None else PARTIAL):
        raise InputError(f"cannot read the damage {text!r}; choose from: {FORMS}")
    kind, legs, share = match.groups()
    if share and not 0 < float(share) < 1:
        raise InputError(f"damage {text!r}: the share that remains must lie between 0 and 1")
    for leg in sorted(set(map(int, legs.split(",")))):
        if leg >= len(robot.tips):
            raise InputError(
                f"damage {text!r}: {unknown('leg' if robot.legs else 'limb', leg, range(len(robot.tips)))}"
            )
        robot = PARTIAL[kind](robot, leg, float(share)) if share else WHOLE[kind](robot, leg)
    return robot
