"""Loads a Robot into PyBullet so that it means what it means in the lane engine."""

import itertools
import tempfile
import xml.etree.ElementTree as xml
from dataclasses import replace
from pathlib import Path

import numpy as np

from evorobo.physics.bullet.client import Client
from evorobo.physics.pairs import colliding_links
from evorobo.robot import Inertia, Joint, Link, Robot
from evorobo.robot.files import mesh_files
from evorobo.robot.meshes import MESHES
from evorobo.robot.urdf_writer import add_link, xml_text

GEAR_RATIO = 100.0
LIGHT_DAMPING = 0.5  # The most of a link's speed that PyBullet's own damping may take in one step.


class Body:
    """`index` maps the robot's links to PyBullet's. `hinges` lists the links whose joints can turn."""

    def __init__(self, client: Client, robot: Robot, height: float, self_collision: bool = True) -> None:
        self.client = client
        present = [i for i, link in enumerate(robot.links) if not link.lost]
        self.hinges = [i for i in present[1:] if not robot.joints[i - 1].locked]
        flags = client.URDF_USE_INERTIA_FROM_FILE | client.URDF_USE_IMPLICIT_CYLINDER
        if self_collision:
            flags |= client.URDF_USE_SELF_COLLISION | client.URDF_USE_SELF_COLLISION_INCLUDE_PARENT
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, MESHES).mkdir()
            for name, content in mesh_files(robot).items():
                Path(folder, name).write_bytes(content)
            path = Path(folder, "robot.urdf")
            path.write_text(
                _urdf(robot, present, client.getPhysicsEngineParameters()["fixedTimeStep"]), encoding="utf-8"
            )
            self.id = client.loadURDF(str(path), (0, 0, height), flags=flags)
        named = {client.getJointInfo(self.id, n)[12].decode(): n for n in range(client.getNumJoints(self.id))}
        self.index = {i: named.get(f"link{i}", -1) for i in present}
        self.joints = [self.index[i] for i in self.hinges]

        for n in self.index.values():
            client.changeDynamics(self.id, n, lateralFriction=1.0)  # Friction is the product of both sides'.
        # A call of its own: one that sets damping applies its friction to the base, whichever link it names.
        client.changeDynamics(self.id, -1, linearDamping=0, angularDamping=0, maxJointVelocity=1e6)
        for i in self.hinges:
            self._fit_servo(robot.joints[i - 1], self.index[i], named.get(f"rotor{i}"))
        if self_collision:
            colliding = set(colliding_links(robot))
            for a, b in itertools.combinations(present, 2):
                client.setCollisionFilterPair(self.id, self.id, self.index[a], self.index[b], (a, b) in colliding)

    def _fit_servo(self, joint: Joint, n: int, rotor: int | None) -> None:
        client, servo = self.client, joint.servo
        client.resetJointState(self.id, n, joint.rest)
        # The array call that sets targets has no speed limit, but keeps the one set here.
        client.setJointMotorControl2(self.id, n, client.POSITION_CONTROL, joint.rest, maxVelocity=servo.max_speed)
        if rotor is not None:
            client.setJointMotorControl2(self.id, rotor, client.VELOCITY_CONTROL, force=0)
            gear = client.createConstraint(
                self.id, n, self.id, rotor, client.JOINT_GEAR, joint.axis, (0, 0, 0), (0, 0, 0)
            )
            client.changeConstraint(gear, gearRatio=-1 / GEAR_RATIO, maxForce=1e9)


def _urdf(robot: Robot, present: list[int], dt: float) -> str:
    """Links get plain names, so that no name of the user's can trouble PyBullet."""
    root = xml.Element("robot", name="robot")
    for i in present:
        link = robot.links[i]
        joint = link.joint and replace(link.joint, name=f"joint{i}")
        if joint and joint.locked:
            joint = replace(joint, origin=joint.pose_at(joint.rest))
        rotor = None
        if joint and not joint.locked and (joint.rotor_inertia or _is_heavily_damped(robot, i, dt)):
            rotor, joint = _rotor(joint, i, dt), replace(joint, damping=0.0)
        add_link(root, replace(link, name=f"link{i}", joint=joint), f"link{link.parent}")
        if joint and joint.locked:
            root[-1].set("type", "fixed")
        if rotor:
            add_link(root, rotor, f"link{link.parent}")
    return xml_text(root)


def _is_heavily_damped(robot: Robot, i: int, dt: float) -> bool:
    """Against the least inertia that the joint can meet: that of the link and its parent, if both were loose."""
    link, joint = robot.links[i], robot.joints[i - 1]
    ends = (link, np.array(joint.axis)), (robot.links[link.parent], joint.origin.rotation @ joint.axis)
    mobilities = (axis @ np.linalg.solve(end.inertia.tensor, axis) for end, axis in ends)
    return bool(joint.damping and joint.damping * dt * sum(mobilities) > LIGHT_DAMPING)


def _rotor(joint: Joint, i: int, dt: float) -> Link:
    """PyBullet has no rotor inertia, so it gets a real rotor: a tiny link, geared to the joint.

    The rotor also takes the damping. PyBullet damps by the speed before a step, which blows up on a light link.
    With `damping * dt` more inertia, that is the same as damping by the speed after it, as the lane engine does.
    """
    inertia = Inertia.of(1e-9, (0, 0, 0), np.eye(3) * (joint.rotor_inertia + joint.damping * dt) / GEAR_RATIO**2)
    shaft = Joint(f"shaft{i}", joint.origin, joint.axis, joint.servo, damping=joint.damping / GEAR_RATIO**2)
    return Link(f"rotor{i}", inertia, joint=shaft)
