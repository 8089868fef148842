"""Batched `reset` and `step`, for brains written in plain NumPy."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evorobo.brains import Floats
from evorobo.physics.checks import as_keys, as_mask, check_type
from evorobo.physics.control import aim, joint_ranges, landmarks, sense, sensor_count
from evorobo.physics.engine import Engine, Episode
from evorobo.physics.rollout import Rollout, frame_size
from evorobo.simd import cached_kernel


class Simulator:
    """Robots that move on a control tick at a time, exactly as they would under a compiled brain."""

    def __init__(self, engine: Engine, count: int, episode: Episode = Episode()) -> None:
        check_type("an engine", engine, Engine)
        check_type("an episode", episode, Episode)
        self.robot, self.episode, self.count = engine.robot, episode, count
        self._stepper = engine.stepper(count)
        self._ranges = np.resize(joint_ranges(engine.robots), (count, 3, len(self.robot.joints)))[..., None].copy()
        self._landmarks = np.resize(landmarks(engine.worlds), (count, 5))
        self._keys = np.zeros(count, np.uint64)
        self._recent = np.empty((episode.delay_ticks + 1, count, frame_size(self.robot, joints=True)), np.float32)
        self.ticks = np.zeros(count, np.int64)  # Since each robot's last reset.
        self.reset()

    def reset(self, which: ArrayLike = True, seeds: ArrayLike = 0, pose: ArrayLike | None = None) -> Floats:
        """Puts all robots, or those of a mask, back at rest. `seeds` key their sensor noise. Returns all sensors.

        Given a `pose`, as angles like those of `step`, they first move towards it for a moment, which does not count.
        """
        mask, keys = as_mask(which, self.count), as_keys(seeds, self.count)
        if pose is not None:
            rest, lower, upper = np.moveaxis(self._ranges[..., 0], 1, 0)
            pose = np.clip(rest + self._stepper.per_joint("a pose", pose), lower, upper)
        self._stepper.reset(mask, pose)
        self.ticks[mask], self._keys[mask] = 0, keys[mask]
        self._recent[:, mask] = self._stepper.frames()[mask]
        return self._sensors()

    def step(self, targets: ArrayLike) -> Floats:
        """Takes angles (robots, joints), relative to the standing pose. Returns sensors (robots, sensors)."""
        wanted = self._stepper.per_joint("targets", targets)
        angles, shape = np.empty_like(wanted), (*wanted.shape, 1)
        _aim_each(self.ticks, wanted.reshape(shape), self._ranges, angles.reshape(shape))
        self._stepper.step(angles)
        self.ticks += 1
        self._recent[:-1] = self._recent[1:]
        self._recent[-1] = self._stepper.frames()
        return self._sensors()

    @property
    def now(self) -> Rollout:
        """The true state, with no noise or delay, as episodes of one frame."""
        return Rollout(self._recent[-1, :, None].copy(), len(self.robot.legs))

    def _sensors(self) -> Floats:
        sensors = np.empty((self.count, sensor_count(self.robot)), np.float32)
        _sense_each(self._recent[0], self._landmarks, self.episode.sensor_noise, self._keys, self.ticks, sensors)
        return sensors


@cached_kernel
def _aim_each(ticks: NDArray[np.int64], targets: Floats, ranges: Floats, angles: Floats) -> None:
    for i in range(len(ticks)):
        aim(ticks[i], targets[i], ranges[i], angles[i])


@cached_kernel
def _sense_each(
    frames: Floats, landmarks: Floats, noise: float, keys: NDArray[np.uint64], ticks: NDArray[np.int64], sensors: Floats
) -> None:
    for i in range(len(ticks)):
        sense(frames[i], landmarks[i], noise, keys[i], ticks[i], sensors[i])
