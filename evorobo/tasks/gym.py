"""Locomotion as a Gymnasium vector environment. It needs the `gym` extra."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from evorobo.brains import Floats
from evorobo.physics import Engine, Episode, Simulator
from evorobo.physics.control import joint_ranges, sensor_count
from evorobo.tasks.measures import stumbled

Flags = NDArray[np.bool_]


class LocomotionEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
    """Actions are joint angles relative to the standing pose, and observations are sensors.

    The reward is the progress along x, in metres. An episode terminates if it blows up or, with `strict`, if the robot
    stumbles. It is truncated when its time is up. The step after either one resets it.
    """

    def __init__(self, engine: Engine, num_envs: int, episode: Episode = Episode(), *, strict: bool = False) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.simulator, self.num_envs, self.strict = Simulator(engine, num_envs, episode), num_envs, strict
        rest, lower, upper = joint_ranges([engine.robot])[0]
        self.single_action_space = Box(*(np.clip(limit - rest, -np.pi, np.pi) for limit in (lower, upper)))
        self.single_observation_space = Box(-np.inf, np.inf, (sensor_count(engine.robot),))
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._ended = np.zeros(num_envs, bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._ended[:] = False
        return self._restart(~self._ended), {}

    def step(self, actions: Floats) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        before = self.simulator.now.position[:, 0, 0]
        sensors = self.simulator.step(actions)
        if self._ended.any():
            sensors = self._restart(self._ended)
        now = self.simulator.now
        failed = now.blown_up
        rewards = np.where(self._ended | failed, 0, now.position[:, 0, 0] - before)
        sensors[failed] = 0
        terminated = failed | (stumbled(now) & self.strict & ~self._ended)
        truncated = self.simulator.ticks >= self.simulator.episode.ticks
        self._ended = terminated | truncated
        return sensors, rewards, terminated, truncated, {}

    def _restart(self, which: Flags) -> Floats:
        return self.simulator.reset(which, self.np_random.integers(2**63, size=self.num_envs))
