"""What a brain tells the servos during one episode."""

from typing import NamedTuple

import numpy as np

from evorobo.brains import CONTROL_RATE, Brain, Floats
from evorobo.errors import InputError
from evorobo.physics import Engine, Episode, Rollout
from evorobo.physics.checks import decoded
from evorobo.physics.control import aim, joint_ranges, landmarks, sense, sensor_count
from evorobo.robot import Array
from evorobo.store.tables import csv_file


class Recording(NamedTuple):
    commands: Floats  # The angles that the servos were aimed at, as (tick, joint). The joints lag behind them.
    rollout: Rollout


def record(engine: Engine, brain: Brain, genes: Array, episode: Episode) -> Recording:
    """Engines keep no commands, but a brain that is shown the episode's frames gives the same ones again."""
    robot, rollout = engine.robot, engine.run(brain, genes[None], episode, joints=True)
    if rollout.blown_up[0]:
        raise InputError(f"the episode blew up in {engine.title}, so it has no commands to export")
    sizes = sensor_count(robot), brain.memory_size, len(robot.joints)
    sensors, memory, targets = (np.zeros((size, 1), np.float32) for size in sizes)
    parameters = decoded(brain, genes[None], robot, episode.ticks).T.copy()
    ranges = joint_ranges([robot])[0, ..., None].copy()
    commands, landmark = np.empty((episode.ticks, *targets.shape), np.float32), landmarks(engine.worlds)[0]
    for tick, angles in enumerate(commands):
        if brain.senses:
            frame = rollout.frames[0, max(tick - episode.delay_ticks, 0)]
            sense(frame, landmark, episode.sensor_noise, np.uint64(0), tick, sensors[:, 0])
        brain.think(tick, brain.wiring, parameters, sensors, memory, targets)
        aim(tick, targets, ranges, angles)
    return Recording(commands[..., 0], rollout)


def commands_csv(joints: list[str], commands: Array) -> bytes:
    rows = np.c_[np.arange(len(commands)) / CONTROL_RATE, commands]
    return csv_file(["time_s", *joints], ([f"{value:.5f}" for value in row] for row in rows))
