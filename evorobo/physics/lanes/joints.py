"""Torques in the joints: the servo, damping and the limits. Each is a damper on the step's final speed."""

from evorobo.physics.lanes.data import Body, Link, Load
from evorobo.simd import Mask, inline, traced

SLACK = 1.0  # rad/s. A servo that misses its goal speed by more than this pulls with its full torque.
STOP_INERTIAS, STOP_TORQUES = 50.0, 20.0  # A stop must outweigh both the limb's momentum and its servo.
PUSH_BACK = 0.2  # The share of an overshoot that a stop undoes in one step.


@traced
def drive(link: Link, body: Body) -> None:
    """Sets the torque at the present speed, and its softening."""
    dt, speed, strength = body.dt, link.speed, link.max_torque
    miss = (link.gain * (link.target - link.angle)).clip(-link.max_speed, link.max_speed) - speed
    servo = strength / abs(miss).max(SLACK)
    # Near its goal a servo also keeps its last torque, so it holds a load without sagging.
    held = link.torque.clip(-strength, strength) * (1.0 - abs(miss) * (1 / SLACK)).max(0.0)
    link.torque, link.softening = servo * miss + held, servo * dt


@traced
def _overshoots(link: Link, body: Body) -> Mask:
    ahead = link.angle + body.dt * link.speed
    return (ahead < link.lower) | (ahead > link.upper)


@traced
def _solve(link: Link, body: Body, load: Load) -> None:
    axis = link.axis
    line = load.inertia @ axis
    link.line = line
    link.effort = link.torque - link.damping * link.speed - load.wrench.dot(axis)
    link.pivot = line.dot(axis) + (link.rotor + link.softening + body.dt * link.damping)


@traced
def _stop(link: Link, body: Body) -> None:
    """It adds exactly nothing in lanes that do not overshoot."""
    angle, speed, inertia = link.angle, link.speed, link.line.dot(link.axis) + link.rotor
    ahead = angle + body.dt * speed
    allowed = ahead.clip(link.lower, link.upper)
    gap, beyond = allowed - angle, ahead - allowed
    damper = (abs(beyond) > 0.0).select(STOP_INERTIAS * inertia * body.rate + STOP_TORQUES * link.max_torque)
    link.effort += damper * (gap * body.rate * (gap * beyond > 0.0).select(1.0, PUSH_BACK) - speed)
    link.pivot += body.dt * damper


@inline
def solve_joint(link: Link, body: Body, load: Load) -> None:
    """Sets `line`, `effort` and `pivot`, for a joint that carries this load."""
    _solve(link, body, load)
    if _overshoots(link, body):
        _stop(link, body)
