"""Writes a robot's TOML file: in full for a run to keep, or for its owner to edit."""

import json
import re
from typing import Any

from evorobo.robot.model import Joint, Mount, Robot
from evorobo.robot.notes import LegNotes, RobotNotes

SERVO_KEYS = "max_torque", "max_speed", "gain"


def stored_notes(robot: Robot) -> str:
    """With the URDF that is written beside it, it reads back as the same robot, with nothing to work out."""
    legless: dict[str, Any] = {} if robot.legs else {"legs": []}
    lines = _head(robot, {"repair": False} | ({"height": robot.height} if robot.height else {}) | legless)
    for joint in robot.joints:
        values = {key: getattr(joint, key) for key in ("rest", "rotor_inertia", "hits_parent", "hits_grandparent")}
        values |= {"passive": True} if joint.passive else {}
        lines.append(
            _pair(joint.name, values | {"gain": joint.servo.gain} | (_mount(joint) if joint.mount != Mount() else {}))
        )
    for leg in robot.legs:
        values = {"foot": robot.links[leg.foot].name, "swing": dict(leg.swing), "lift": dict(leg.lift)}
        lines += ["", "[[legs]]", *(_pair(key, value) for key, value in values.items())]
    return "\n".join(lines) + "\n"


def editable_notes(robot: Robot, notes: RobotNotes) -> str:
    """The pose and the strokes that were found are only comments, so that they follow any edit above them."""
    driven = [joint for joint in robot.joints if joint.driven]
    figures = {key: {getattr(joint.servo, key) for joint in driven} for key in SERVO_KEYS}
    servos = {key: found.pop() for key, found in figures.items() if len(found) == 1} | notes.servos.model_dump(
        exclude_none=True
    )
    tables = {"joints", "legs"} if notes.legs else {"joints"}
    lines = _head(robot, notes.model_dump(exclude=tables, exclude_defaults=True) | {"servos": servos})
    for joint in robot.joints:
        given = notes.joints[joint.name].model_dump(exclude_unset=True) if joint.name in notes.joints else {}
        found = "" if "rest" in given else f"  # rest = {joint.rest}"
        mount = {"id": driven.index(joint) + 1} | _mount(joint) if joint.driven else {}
        passive = {"passive": True} if joint.passive else {}
        lines.append(_pair(joint.name, mount | passive | given) + found)
    for leg, told in zip(robot.legs, notes.legs or [LegNotes(foot="")] * len(robot.legs), strict=True):
        lines += ["", "[[legs]]", _pair("foot", robot.links[leg.foot].name)]
        lines += [
            "# " * (getattr(told, key) is None) + _pair(key, dict(getattr(leg, key))) for key in ("swing", "lift")
        ]
    return "\n".join(lines) + "\n"


def _head(robot: Robot, values: dict[str, Any]) -> list[str]:
    comments = [f"# {' '.join(line.split())}" for line in robot.assumed]
    return [*comments, *(_pair(key, value) for key, value in values.items()), "", "[joints]"]


def _mount(joint: Joint) -> dict[str, Any]:
    return {key: value for key, value in joint.mount._asdict().items() if value is not None}


def _pair(key: str, value: object) -> str:
    return f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _value(key)} = {_value(value)}"


def _value(value: object) -> str:
    """JSON's numbers, strings and lists are TOML's too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(key, each) for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
