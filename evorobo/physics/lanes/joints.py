"""Torques in the joints: the servo, damping and the limits."""

from evorobo.physics.lanes.data import Body, Link
from evorobo.simd import Lanes


def joint_torque(link: Link, body: Body, inertia: Lanes) -> tuple[Lanes, Lanes]:
    slack, credit, _ = body.tune2
    dt, angle, speed = body.dt, link.angle, link.speed
    miss = (link.gain * (link.target - angle)).clip(-link.max_speed, link.max_speed) - speed
    servo = link.max_torque / abs(miss).max(slack)
    held = credit * link.torque.clip(-link.max_torque, link.max_torque) * (1.0 - abs(miss) / slack).max(0.0)
    link.torque, link.softening = servo * miss + held, servo * dt

    ahead = angle + dt * speed
    beyond = ahead - ahead.clip(link.lower, link.upper)
    stop = (abs(beyond) > 0.0).select(50.0 * (inertia + link.rotor) * body.rate + 20 * link.max_torque)
    gap = ahead - beyond - angle
    allowed = gap * body.rate * (gap * beyond > 0.0).select(1.0, 0.2)
    torque = servo * miss + held - link.damping * speed + stop * (allowed - speed)
    return torque, link.rotor + dt * (servo + link.damping + stop)
