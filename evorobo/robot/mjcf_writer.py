"""Writes a Robot on flat ground as MJCF, MuJoCo's format. Lost links are left out."""

import math
import xml.etree.ElementTree as xml

import numpy as np

from evorobo.robot.geometry import Box, Mesh, Pose, Shape, Sphere
from evorobo.robot.model import Joint, Robot
from evorobo.robot.urdf_writer import add_element, xml_text
from evorobo.robot.world import World


def mjcf_text(robot: Robot, world: World, height: float, rate: int) -> str:
    root = xml.Element("mujoco", model=robot.name)
    add_element(root, "compiler", angle="radian", eulerseq="XYZ")
    add_element(root, "option", timestep=1 / rate, gravity=tuple(world.gravity_vector), integrator="implicitfast")
    add_element(add_element(root, "default"), "geom", friction=(world.friction, 0, 0))
    assets = add_element(root, "asset")
    bodies, actuators = {-1: add_element(root, "worldbody")}, add_element(root, "actuator")
    add_element(bodies[-1], "geom", type="plane", size=(0, 0, 1))
    standing: list[float] = []
    for i, link in enumerate(robot.links):
        if link.lost:
            continue
        joint, tensor = link.joint, np.array(link.inertia.tensor)
        pose = Pose((0, 0, height)) if joint is None else joint.pose_at(joint.rest)
        name = "world_link" if link.name == "world" else link.name  # MuJoCo has a body of that name already.
        body = bodies[i] = add_element(bodies[link.parent], "body", name=name, pos=pose.xyz, euler=pose.rpy)
        moments = *np.diag(tensor), *tensor[np.triu_indices(3, 1)]
        add_element(body, "inertial", pos=link.inertia.centre, mass=link.inertia.mass, fullinertia=moments)
        for shape in link.shapes:
            _add_shape(body, assets, shape)
        if joint is None:
            add_element(body, "freejoint")
        elif not joint.locked:
            _add_joint(body, actuators, joint)
            standing += [joint.rest] if joint.servo.max_torque else []
    if standing:
        add_element(add_element(root, "keyframe"), "key", name="standing", ctrl=tuple(standing))
    return xml_text(root)


def _add_shape(body: xml.Element, assets: xml.Element, shape: Shape) -> None:
    if isinstance(shape, Mesh):
        name = f"hull{len(assets)}"
        add_element(assets, "mesh", name=name, vertex=sum(shape.corners, ()))
        add_element(body, "geom", type="mesh", mesh=name, pos=shape.pose.xyz, euler=shape.pose.rpy)
        return
    size = shape.half if isinstance(shape, Box | Sphere) else (shape.radius, shape.length / 2)
    add_element(body, "geom", type=type(shape).__name__.lower(), size=size, pos=shape.pose.xyz, euler=shape.pose.rpy)


def _add_joint(body: xml.Element, actuators: xml.Element, joint: Joint) -> None:
    limits = {"range": (joint.lower, joint.upper)} if math.isfinite(joint.lower) else {}
    add_element(
        body,
        "joint",
        name=joint.name,
        ref=joint.rest,
        axis=joint.axis,
        damping=joint.damping,
        armature=joint.rotor_inertia,
        **limits,
    )
    torque = joint.servo.max_torque
    if torque:
        # MuJoCo's position servo stands in for ours. Its damper sets the top speed, so it is softer than ours.
        damper = torque / joint.servo.max_speed
        add_element(
            actuators,
            "position",
            joint=joint.name,
            kp=joint.servo.gain * damper,
            kv=damper,
            forcerange=(-torque, torque),
        )
