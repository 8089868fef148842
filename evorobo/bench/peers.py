"""PyBullet, MuJoCo and MJX at their fastest, for the benchmark: bare loops that skip self-collision and record
no more than a repertoire needs."""

import xml.etree.ElementTree as xml
from collections.abc import Callable
from typing import Any

import numpy as np

from evorobo.brains import CONTROL_RATE, Floats
from evorobo.physics import BulletEngine
from evorobo.physics.bullet.scene import Scene
from evorobo.physics.surface import starting_height
from evorobo.robot import Joint, Robot, World
from evorobo.robot.formats.mjcf_writer import mjcf_text
from evorobo.robot.formats.urdf_writer import add_element

RATE = BulletEngine.usual_rate


class TunedBullet:
    def __init__(self, robot: Robot) -> None:
        self.scene = Scene(robot, World(), RATE, clearance=0.0, self_collision=False)
        self.scene.settle(CONTROL_RATE)

    def distance(self, angles: Floats) -> float:
        scene, client, body = self.scene, self.scene.client, self.scene.body.id
        scene.reset()
        for row in angles:
            scene.aim(row)
            for _ in range(RATE // CONTROL_RATE):
                client.stepSimulation()
            client.getContactPoints(body)
            position, _ = client.getBasePositionAndOrientation(body)
        return float(position[0])


def _soft_servo(actuators: xml.Element, joint: Joint) -> None:
    """The exported servo is stiff, and needs short steps. This one sags under load, but lets MuJoCo take long ones."""
    torque, damper = joint.servo.max_torque, joint.servo.max_torque / joint.servo.max_speed
    gains = {"kp": joint.servo.gain * damper, "kv": damper}
    add_element(actuators, "position", joint=joint.name, forcerange=(-torque, torque), **gains)


class TunedMujoco:
    """A whole episode is one call into C."""

    def __init__(self, robot: Robot, rate: int = RATE) -> None:
        import mujoco

        self.substeps = rate // CONTROL_RATE
        text = mjcf_text(robot, World(), starting_height(robot, World()), rate, _soft_servo)
        self.model = mujoco.MjModel.from_xml_string(text)
        self.model.geom_conaffinity[1:] = self.model.body_conaffinity[1:] = 0
        self.data = mujoco.MjData(self.model)
        self.start = np.concatenate([[0.0], self.data.qpos, self.data.qvel])

    def distance(self, angles: Floats) -> float:
        from mujoco import rollout

        states, _ = rollout.rollout(
            self.model, self.data, self.start, np.repeat(angles, self.substeps, axis=0).astype(float)
        )
        return float(states[0, -1, 1])


class TunedMjx:
    """Many episodes are one call into JAX. Only the feet have contact, and with fewer iterations gaits stop walking."""

    ITERATIONS = 4

    def __init__(self, robot: Robot, rate: int) -> None:
        import jax
        from mujoco import mjx

        peer, feet = TunedMujoco(robot, rate), [robot.links[link].name for link in robot.tips]
        model = peer.model
        model.opt.iterations, model.opt.ls_iterations = self.ITERATIONS, 5
        model.geom_contype[1:] = [model.body(body).name in feet for body in model.geom_bodyid[1:]]
        on_device, start = mjx.put_model(model, impl="jax"), mjx.make_data(model, impl="jax")

        def step(state: Any, angles: Any) -> tuple[Any, None]:
            return mjx.step(on_device, state.replace(ctrl=angles)), None

        def episode(angles: Any) -> Any:
            return jax.lax.scan(step, start, jax.numpy.repeat(angles, peer.substeps, axis=0))[0].qpos[0]

        self.episodes, self.put = jax.jit(jax.vmap(episode)), jax.device_put

    def player(self, angles: Floats) -> Callable[[], Floats]:
        """A function that gives the distance of each of these episodes, whose angles are already on the device."""
        there = self.put(angles)
        return lambda: np.asarray(self.episodes(there))
