"""Plays recorded episodes in PyBullet's own window."""

import itertools
import os
import sys
import time
from collections.abc import Sequence

from evorobo.brains import CONTROL_RATE
from evorobo.errors import InputError
from evorobo.physics.bullet.body import Body
from evorobo.physics.bullet.client import Client, require_pybullet
from evorobo.physics.bullet.ground import Ground
from evorobo.physics.rollout import Rollout
from evorobo.robot import Array, Robot, World


def require_window() -> None:
    """With no display, PyBullet would end the whole process."""
    require_pybullet()
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise InputError("there is no display for PyBullet's window; film it instead, or write a report")


def play_in_window(episodes: Sequence[tuple[str, Robot, Array, World, Rollout]]) -> None:
    """Each in turn, with its caption and its links' colours, in real time, until the window is closed."""
    client = Client(window=True)
    client.configureDebugVisualizer(client.COV_ENABLE_GUI, 0)
    client.resetDebugVisualizerCamera(episodes[0][1].size, 20, -30, (0, 0, 0))
    try:
        for episode in itertools.cycle(episodes):
            _play(client, *episode)
    except Exception:
        if client.isConnected():  # Closing the window makes whichever call comes next fail.
            raise


def _play(client: Client, caption: str, robot: Robot, colours: Array, world: World, rollout: Rollout) -> None:
    client.resetSimulation()
    client.removeAllUserDebugItems()
    # With no limbs to land on it, flat ground is a plane, which is the only shape that the window chequers.
    ground = Ground(client, world, Robot("", robot.links[:1]))
    body = Body(client, robot, 0.0, self_collision=False)
    for block in ground.bodies:
        client.changeVisualShape(block, -1, rgbaColor=(0.8, 0.8, 0.8, 1))
    for link, index in body.index.items():
        client.changeVisualShape(body.id, index, rgbaColor=(*colours[link], 1))
    client.addUserDebugText(caption, (0, 0, 0.3 * robot.size), (0, 0, 0), parentObjectUniqueId=body.id)
    to_centre = client.getDynamicsInfo(body.id, -1)[3:5]
    angles, start = rollout.angles[0][:, [link - 1 for link in body.hinges]], time.perf_counter()
    while (tick := int((time.perf_counter() - start) * CONTROL_RATE)) < len(angles):
        position, orientation = rollout.position[0, tick], rollout.orientation[0, tick]
        client.resetBasePositionAndOrientation(body.id, *client.multiplyTransforms(position, orientation, *to_centre))
        client.resetJointStatesMultiDof(body.id, body.joints, angles[tick, :, None].tolist())
        ground.follow(position)
        yaw, pitch, distance = client.getDebugVisualizerCamera()[8:11]
        client.resetDebugVisualizerCamera(distance, yaw, pitch, position)
        time.sleep(1 / CONTROL_RATE)
