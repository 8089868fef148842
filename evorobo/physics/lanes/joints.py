"""Torques in the joints: the servo, damping and the limits. Each is a damper on the step's final speed."""

from evorobo.physics.lanes.data import Body, Link
from evorobo.simd import Lanes

SLACK = 1.0  # rad/s. A servo that misses its goal speed by more than this pulls with its full torque.
STOP_INERTIAS, STOP_TORQUES = 50.0, 20.0  # A stop must outweigh both the limb's momentum and its servo.
PUSH_BACK = 0.2  # The share of an overshoot that a stop undoes in one step.


def joint_torque(link: Link, body: Body, inertia: Lanes) -> tuple[Lanes, Lanes]:
    """The torque at the present speed, and the inertia that the rotor and the dampers add to the joint."""
    dt, angle, speed, strength = body.dt, link.angle, link.speed, link.max_torque
    miss = (link.gain * (link.target - angle)).clip(-link.max_speed, link.max_speed) - speed
    servo = strength / abs(miss).max(SLACK)
    # Near its goal a servo also keeps its last torque, so it holds a load without sagging.
    held = link.torque.clip(-strength, strength) * (1.0 - abs(miss) * (1 / SLACK)).max(0.0)
    link.torque, link.softening = servo * miss + held, servo * dt

    ahead = angle + dt * speed
    allowed = ahead.clip(link.lower, link.upper)
    gap, beyond = allowed - angle, ahead - allowed
    stop = (abs(beyond) > 0.0).select(STOP_INERTIAS * (inertia + link.rotor) * body.rate + STOP_TORQUES * strength)
    arrival = gap * body.rate * (gap * beyond > 0.0).select(1.0, PUSH_BACK)
    torque = link.torque - link.damping * speed + stop * (arrival - speed)
    return torque, link.rotor + dt * (servo + link.damping + stop)
