"""PyBullet behind the engine interface."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evorobo.brains import Brain, Floats
from evorobo.physics.bullet.client import require_pybullet
from evorobo.physics.bullet.scene import Scene
from evorobo.physics.control import aim, joint_ranges, landmarks, sense, sensor_count
from evorobo.physics.engine import POSE_TICKS, Engine, Episode, Stepper
from evorobo.physics.rollout import ENERGY, frame_size


class BulletEngine(Engine):
    name, title, tag = "bullet", "PyBullet", "pybullet"
    usual_rate = 240
    threadsafe = False
    batch_size = 10
    block_size = 1
    chunk_size = 2

    @classmethod
    def require(cls) -> None:
        require_pybullet()

    def scene(self, i: int) -> Scene:
        i %= len(self.robots)
        scene = Scene(self.robots[i], self.worlds[i], self.rate, self.clearance)
        scene.settle(self.settle_ticks)
        return scene

    @cached_property
    def _only_scene(self) -> Scene:
        return self.scene(0)

    def __getstate__(self) -> dict[str, Any]:
        """A worker process builds its own scene."""
        return {name: value for name, value in vars(self).items() if name != "_only_scene"}

    def _run(
        self, brain: Brain, parameters: Floats, episode: Episode, keys: NDArray[np.uint64], joints: bool, first: int
    ) -> Floats:
        frames = np.empty((len(parameters), episode.ticks + 1, frame_size(self.robot, joints)), np.float32)
        for i in range(len(parameters)):
            scene = self._only_scene if len(self.robots) == 1 else self.scene(first + i)
            landmark = landmarks(self.worlds)[(first + i) % len(self.worlds)]
            _play(scene, brain, parameters[i, :, None].copy(), episode, landmark, keys[i], frames[i])
        return frames

    def _stepper(self, count: int) -> Stepper:
        return BulletStepper([self.scene(i) for i in range(count)])


def _play(
    scene: Scene, brain: Brain, parameters: Floats, episode: Episode, landmark: Floats, key: np.uint64, frames: Floats
) -> None:
    sizes = sensor_count(scene.robot), brain.memory_size, len(scene.robot.joints)
    sensors, memory, targets = (np.zeros((size, 1), np.float32) for size in sizes)
    ranges, angles = joint_ranges([scene.robot])[0, ..., None].copy(), np.zeros_like(targets)
    scene.reset()
    frames[0] = scene.frame[: frames.shape[1]]
    for tick in range(episode.ticks):
        if brain.senses:
            sense(frames[max(tick - episode.delay_ticks, 0)], landmark, episode.sensor_noise, key, tick, sensors[:, 0])
        brain.think(tick, brain.wiring, parameters, sensors, memory, targets)
        aim(tick, targets, ranges, angles)
        scene.step(angles[:, 0])
        frames[tick + 1] = scene.frame[: frames.shape[1]]


class BulletStepper(Stepper):
    def __init__(self, scenes: list[Scene]) -> None:
        super().__init__(scenes[0].robot, len(scenes))
        self.scenes = scenes
        self.reset(True)

    def _reset(self, which: NDArray[np.bool_], pose: Floats | None) -> None:
        for i in np.flatnonzero(which):
            scene = self.scenes[i]
            scene.reset()
            if pose is not None:
                for _ in range(POSE_TICKS):
                    scene.step(pose[i])
                scene.frame[ENERGY] = 0

    def _step(self, angles: Floats) -> None:
        for scene, row in zip(self.scenes, angles, strict=True):
            scene.step(row)

    def frames(self) -> Floats:
        return np.array([scene.frame for scene in self.scenes])
