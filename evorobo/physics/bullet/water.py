"""Applies the water model of `evorobo.physics.buoyancy` to a PyBullet body."""

import numpy as np
from scipy.spatial.transform import Rotation

from evorobo.physics.bullet.body import Body
from evorobo.physics.buoyancy import fluid, wetness
from evorobo.robot import Array, Robot, Water


class Immersion:
    def __init__(self, body: Body, robot: Robot, water: Water, gravity: Array, dt: float) -> None:
        self.body, self.gravity, self.dt = body, gravity, dt
        self.links: list[int] = []
        rows = []
        for i, n in body.index.items():
            # PyBullet reports each link's inertial frame, so shapes are placed from there.
            centre, turn = body.client.getDynamicsInfo(body.id, n)[3:5]
            into = Rotation.from_quat(turn).as_matrix().T
            for shape in robot.links[i].shapes:
                self.links.append(n)
                placed = into @ np.subtract(shape.pose.xyz, centre), into @ shape.pose.rotation, shape.half
                rows.append((*placed, *fluid(robot.links[i], shape, water)))
        self.shapes = [np.array(column) for column in zip(*rows, strict=True)]

    def push(self) -> None:
        if not self.links:
            return
        client, body = self.body.client, self.body.id
        offsets, turns, halves, displaced, drag, turning_drag, mass, moment = self.shapes
        states = {-1: (*client.getBasePositionAndOrientation(body), *client.getBaseVelocity(body))}
        limbs = sorted(set(self.links) - {-1})
        for n, state in zip(limbs, client.getLinkStates(body, limbs, 1, 1) if limbs else (), strict=True):
            states[n] = state[:2] + state[6:]
        position, quaternion, velocity, spin = map(np.array, zip(*(states[n] for n in self.links), strict=True))
        if not np.isfinite(quaternion).all():
            return
        rotation = Rotation.from_quat(quaternion).as_matrix()
        arms, axes = np.einsum("nij,nj->ni", rotation, offsets), rotation @ turns
        wet = wetness((position + arms)[:, 2], axes, halves)[:, None]
        forces = self._resistance(axes, velocity + np.cross(spin, arms), drag * wet, mass)
        forces -= displaced[:, None] * wet * self.gravity
        torques = self._resistance(axes, spin, turning_drag * wet, moment)
        for n, force, point, torque in zip(self.links, forces, position + arms, torques, strict=True):
            client.applyExternalForce(body, n, force, point, client.WORLD_FRAME)
            client.applyExternalTorque(body, n, torque, client.WORLD_FRAME)

    def _resistance(self, axes: Array, velocity: Array, drag: Array, inertia: Array) -> Array:
        local = np.einsum("nji,nj->ni", axes, velocity)
        damper = drag * np.abs(local)
        return np.asarray(np.einsum("nij,nj->ni", axes, -local * damper / (1 + self.dt * damper / inertia[:, None])))
