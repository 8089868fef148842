"""A robot on disk: a URDF, and beside it a TOML file with what URDF cannot say."""

from dataclasses import replace
from pathlib import Path

import tomli_w
from pydantic import Field

from evorobo.errors import InputError, choose
from evorobo.robot.model import Joint, Leg, Robot, Servo
from evorobo.robot.urdf_reader import read_urdf
from evorobo.robot.urdf_writer import urdf_element, xml_text
from evorobo.settings import Settings, read_toml
from evorobo.shipped import locate, shipped

ROBOT, NOTES = "robot.urdf", "robot.toml"


class JointNotes(Settings):
    rest: float | None = None
    gain: float = Field(Servo.gain, gt=0, le=100)
    rotor_inertia: float = Field(0.0, ge=0)
    hits_parent: bool = False


class LegNotes(Settings):
    foot: str
    swing: dict[str, float]
    lift: dict[str, float]


class RobotNotes(Settings):
    joints: dict[str, JointNotes] = Field(default_factory=dict)
    legs: tuple[LegNotes, ...] = ()


def load_robot(name: str | Path) -> Robot:
    """A shipped robot by name, the user's by the path of its URDF, or the robot of a run folder."""
    of_run = Path(name, ROBOT)
    path = locate("robot", of_run if name not in shipped("robots", ".urdf") and of_run.exists() else name, ".urdf")
    robot, links = read_urdf(path)
    notes_path = path.with_suffix(".toml")
    if not notes_path.exists():
        return robot
    notes = RobotNotes.parse(read_toml(notes_path), notes_path)
    try:
        return _annotated(robot, notes, links)
    except InputError as error:
        raise InputError(f"{notes_path}: {error}") from None


def _annotated(robot: Robot, notes: RobotNotes, links: dict[str, int]) -> Robot:
    moved_by = {joint.name: i for i, joint in enumerate(robot.joints, 1)}
    for name, joint_notes in notes.joints.items():
        i = choose("joint", name, moved_by)
        robot = robot.with_links({i: replace(robot.links[i], joint=_joint(robot.joints[i - 1], joint_notes))})
    legs: list[Leg] = []
    for leg in notes.legs:
        for name in leg.swing | leg.lift:
            choose("joint", name, moved_by)
        foot = choose("link", leg.foot, links)
        shared = any(foot in robot.path(other.foot) or other.foot in robot.path(foot) for other in legs)
        if not foot or shared or not robot.links[foot].shapes:
            raise InputError(f"foot {leg.foot!r} must have a collision shape, and end a jointed limb of its own")
        legs.append(Leg(foot, tuple(leg.swing.items()), tuple(leg.lift.items())))
    return replace(robot, legs=tuple(legs))


def _joint(joint: Joint, notes: JointNotes) -> Joint:
    rest = joint.rest if notes.rest is None else notes.rest
    if not joint.lower <= rest <= joint.upper:
        raise InputError(f"joint {joint.name!r}: rest must lie within its limits, {joint.lower} to {joint.upper}")
    return replace(
        joint,
        rest=rest,
        rotor_inertia=notes.rotor_inertia,
        hits_parent=notes.hits_parent,
        servo=replace(joint.servo, gain=notes.gain),
    )


def robot_files(robot: Robot) -> dict[str, bytes]:
    """An undamaged robot's two files, by the names that they have in a run folder."""
    notes = RobotNotes(
        joints={
            j.name: JointNotes(rest=j.rest, gain=j.servo.gain, rotor_inertia=j.rotor_inertia, hits_parent=j.hits_parent)
            for j in robot.joints
        },
        legs=tuple(LegNotes(foot=robot.links[g.foot].name, swing=dict(g.swing), lift=dict(g.lift)) for g in robot.legs),
    )
    return {ROBOT: xml_text(urdf_element(robot)).encode(), NOTES: tomli_w.dumps(notes.model_dump()).encode()}
