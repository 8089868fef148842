"""Assumes servos that suit a robot where its file gives none, or makes them up, and names those that cannot walk."""

import math
from collections import defaultdict
from dataclasses import replace

from evorobo.errors import InputError
from evorobo.robot.model import Joint, Robot
from evorobo.robot.notes import JointNotes, RobotNotes
from evorobo.robot.plausibility import is_implausible
from evorobo.robot.repair import listed

# Torques, as a share of the robot's weight times its size. Real legged robots lie between 0.1 and 0.5.
USUAL_TORQUE, STRONG_TORQUE, PLACEHOLDER_TORQUE = 0.25, 1.5, 10.0
USUAL_SPEED, PLACEHOLDER_SPEED, USUAL_ACCELERATION = 12.0, 100.0, 50.0  # rad/s, and rad/s^2
SLIDER_LEVER = 0.15  # A slider counts as a hinge with an arm of this share of the robot's size.


def with_ranges(robot: Robot) -> Robot:
    """CAD programs write zeros for every limit that their user did not fill in."""
    is_blank = [
        j.lower == j.upper == 0 and not j.passive and not (j.servo.max_torque and j.driven) for j in robot.joints
    ]
    if not any(is_blank):
        return robot
    widest = [SLIDER_LEVER * robot.size if joint.slides else math.inf for joint in robot.joints]
    rows = list(zip(robot.joints, is_blank, widest, strict=True))
    freed = robot.with_joints(replace(j, lower=-most, upper=most) if blank else j for j, blank, most in rows)
    names = listed(joint.name for joint, blank, _ in rows if blank)
    return freed.assuming(f"Limits of 0 to 0 were taken as not filled in; set lower and upper for {names}.")


def within_mimics_limits(robot: Robot) -> Robot:
    """A leader can go no further than the joints that mimic it."""
    joints = list(robot.joints)
    for j, lead, (_, multiplier, offset) in robot.mimics:
        follower, leader = joints[j], joints[lead]
        low, high = sorted((limit - offset) / multiplier for limit in (follower.lower, follower.upper))
        if max(low, leader.lower) > min(high, leader.upper):
            raise InputError(f"joint {follower.name!r} cannot mimic {leader.name!r} within the limits of both")
        joints[lead] = replace(leader, lower=max(low, leader.lower), upper=min(high, leader.upper))
    return robot.with_joints(joints).resting_at(robot.rest) if robot.mimics else robot


def check_servos(robot: Robot) -> None:
    for joint in robot.joints:
        if joint.driven and not (joint.servo.max_torque and joint.servo.max_speed):
            raise InputError(
                f"joint {joint.name!r} has no effort or no velocity, and repair is off; give it a max_torque and a "
                "max_speed, or write passive = true"
            )


def with_sound_servos(robot: Robot, notes: RobotNotes) -> Robot:
    """The user's own figures stay, whatever they are."""
    told = defaultdict[str, list[str]](list)
    joints = []
    for joint in robot.joints:
        mended, findings = _sound(joint, notes.of_joint(joint.name), robot) if joint.driven else (joint, [])
        joints.append(mended)
        for finding in findings + _doubts(mended, robot):
            told[finding].append(joint.name)
    return robot.with_joints(joints).assuming(*(f"{text} for {listed(names)}." for text, names in told.items()))


def _sound(joint: Joint, given: JointNotes, robot: Robot) -> tuple[Joint, list[str]]:
    lever, newtons, radians = (SLIDER_LEVER * robot.size, "N", "m") if joint.slides else (1.0, "N m", "rad")
    scale, torque, speed = 9.81 * robot.mass * robot.size / lever, joint.servo.max_torque, joint.servo.max_speed
    own_load = lever * (joint.damping * USUAL_SPEED / 2 + joint.rotor_inertia * USUAL_ACCELERATION)
    usual_torque, usual_speed = (float(f"{n:.2g}") for n in (USUAL_TORQUE * scale + own_load, USUAL_SPEED * lever))
    findings = []
    # An effort can be judged only against a weight and a size that are true.
    is_judged = not (given.max_torque or joint.locked or is_implausible(robot))
    if not torque or (is_judged and torque > PLACEHOLDER_TORQUE * scale + own_load):
        cause = "too high to be real" if torque else "that the file does not give"
        torque = usual_torque
        findings.append(f"Efforts {cause} became {torque:g} {newtons}; set max_torque")
    elif is_judged and torque > STRONG_TORQUE * scale + own_load:
        findings.append("Efforts were kept that are very high for a robot of this weight; check max_torque")
    if not speed or (speed >= PLACEHOLDER_SPEED and not given.max_speed):
        cause = "too high to be real" if speed else "that the file does not give"
        speed = usual_speed
        findings.append(f"Velocities {cause} became {speed:g} {radians}/s; set max_speed")
    if joint.friction > torque / 2 and given.friction is None:
        joint = replace(joint, friction=0.0)
        findings.append("Friction that would take most of the servo's torque was left out; set friction")
    return replace(joint, servo=replace(joint.servo, max_torque=torque, max_speed=speed)), findings


def _doubts(joint: Joint, robot: Robot) -> list[str]:
    # The periodic gait takes a joint to both ends of its stroke and back in a second.
    stroke = max(
        (abs(turn) for leg in robot.legs for name, turn in leg.swing + leg.lift if name == joint.name), default=0
    )
    servo, is_hinge = joint.servo, not joint.slides
    doubts = {
        f"Servos of {servo.max_speed:g} {'rad' if is_hinge else 'm'}/s are too slow for the gait; check max_speed": (
            servo.max_speed < 4 * stroke
        ),
        "Damping makes servos too slow for the gait; check damping": servo.max_torque < 4 * stroke * joint.damping,
        "Limits are in radians, but these look like degrees; set lower and upper": (
            is_hinge and 40 < joint.upper - joint.lower < 800
        ),
        "Joints with equal limits cannot move; set lower and upper": joint.locked and joint.driven,
        "Joints with no motor and no spring swing freely; to change that, set stiffness or max_torque": (
            joint.passive and not (joint.spring.stiffness or joint.locked)
        ),
    }
    return [text for text, holds in doubts.items() if holds]
