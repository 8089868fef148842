"""Loads a Robot into PyBullet so that it means what it means in the lane engine."""

import itertools
import tempfile
import xml.etree.ElementTree as xml
from dataclasses import replace
from pathlib import Path

import numpy as np

from evorobo.physics.bullet.client import Client
from evorobo.physics.pairs import colliding_links
from evorobo.physics.springs import step_inertia
from evorobo.robot import Inertia, Joint, Link, Robot, Spring
from evorobo.robot.files import mesh_files
from evorobo.robot.formats.meshes import MESHES
from evorobo.robot.formats.urdf_writer import add_link, xml_text

GEAR_RATIO = 100.0
GENTLE = 0.5  # The most of a link's speed that damping and a spring may change in a step, without a rotor.
MEND = 2.5  # A step undoes half of a mimic joint's error, as PyBullet multiplies this by 0.2.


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
        self._couple_mimics(robot)
        sprung = [i for i in self.hinges if robot.joints[i - 1].spring.stiffness]
        self.springs = [(self.index[i], named.get(f"rotor{i}"), robot.joints[i - 1].spring) for i in sprung]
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
            self._gear(n, rotor, gearRatio=-1 / GEAR_RATIO)
        if joint.friction:  # PyBullet has none, so the joint is geared to a standstill, with only so much torque.
            self._gear(n, n, gearRatio=1e-9, maxForce=joint.friction)

    def _gear(self, first: int, second: int, **settings: float) -> None:
        """Holds `first + gearRatio * second` still, or at `relativePositionTarget`."""
        client, origin = self.client, (0, 0, 0)
        gear = client.createConstraint(self.id, first, self.id, second, client.JOINT_GEAR, (0, 0, 1), origin, origin)
        client.changeConstraint(gear, **{"maxForce": 1e9} | settings)

    def _couple_mimics(self, robot: Robot) -> None:
        """One whose partner has seized is held where it stands."""
        for follower, leader, (_, multiplier, offset) in robot.mimics:
            free = [i for i in (follower + 1, leader + 1) if i in self.hinges]
            if len(free) == 2:
                ends = self.index[free[0]], self.index[free[1]]
                self._gear(*ends, gearRatio=-multiplier, relativePositionTarget=offset, erp=MEND)
            elif free and {follower + 1, leader + 1} <= set(self.index):
                self._gear(self.index[free[0]], self.index[free[0]], gearRatio=1e-9)

    def pull_springs(self) -> None:
        """For one step. A spring pulls on its joint's rotor, if it has one."""
        client = self.client
        for n, rotor, (stiffness, neutral) in self.springs:
            torque = stiffness * (neutral - client.getJointState(self.id, n)[0])
            at, gearing = (n, 1.0) if rotor is None else (rotor, GEAR_RATIO)
            client.setJointMotorControl2(self.id, at, client.TORQUE_CONTROL, force=torque / gearing)


def _urdf(robot: Robot, present: list[int], dt: float) -> str:
    """Links get plain names, so that no name of the user's can trouble PyBullet."""
    root = xml.Element("robot", name="robot")
    for i in present:
        link = robot.links[i]
        joint = link.joint and replace(link.joint, name=f"joint{i}", mimic=None, spring=Spring())
        if joint and joint.locked:
            joint = replace(joint, origin=joint.pose_at(joint.rest))
        rotor = None
        if joint and not joint.locked and (joint.rotor_inertia or _is_harsh(robot, i, dt)):
            rotor, joint = _rotor(robot.joints[i - 1], i, dt), replace(joint, damping=0.0)
        add_link(root, replace(link, name=f"link{i}", joint=joint), f"link{link.parent}")
        if joint and joint.locked:
            root[-1].set("type", "fixed")
        if rotor:
            add_link(root, rotor, f"link{link.parent}")
    return xml_text(root)


def _is_harsh(robot: Robot, i: int, dt: float) -> bool:
    """Its damping and spring, against the least inertia that the joint can meet: that of its two links, if loose."""
    link, joint = robot.links[i], robot.joints[i - 1]
    if not (harshness := joint.damping * dt + joint.spring.stiffness * dt**2):
        return False
    ends = (link.inertia, np.array(joint.axis)), (robot.links[link.parent].inertia, joint.origin.rotation @ joint.axis)
    mobility = sum(1 / end.mass if joint.slides else axis @ np.linalg.solve(end.tensor, axis) for end, axis in ends)
    return bool(harshness * mobility > GENTLE)


def _rotor(joint: Joint, i: int, dt: float) -> Link:
    """PyBullet has no rotor inertia, so it gets a real rotor: a tiny link, geared to the joint.

    The rotor also takes the damping. PyBullet damps by the speed before a step, which blows up on a light link.
    With `damping * dt` more inertia, that is the same as damping by the speed after it, as the lane engine does.
    """
    inertia = Inertia.of(
        1e-9,
        (0, 0, 0),
        np.eye(3)
        * (step_inertia(joint.rotor_inertia, joint.spring.stiffness, dt) + joint.damping * dt)
        / GEAR_RATIO**2,
    )
    shaft = Joint(f"shaft{i}", joint.origin, joint.axis, joint.servo, damping=joint.damping / GEAR_RATIO**2)
    return Link(f"rotor{i}", inertia, joint=shaft)
