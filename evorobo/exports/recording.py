"""What a brain tells the servos during one episode."""

from typing import NamedTuple

import numpy as np

from evorobo.brains import CONTROL_RATE, Brain, Floats
from evorobo.errors import InputError
from evorobo.physics import Engine, Episode, Rollout
from evorobo.physics.checks import decoded
from evorobo.physics.minds import Controller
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
    controller = Controller(brain, robot, decoded(brain, genes[None], robot, episode.ticks), engine.worlds[0], episode)
    commands = np.empty((episode.ticks, len(robot.joints)), np.float32)
    for tick in range(episode.ticks):
        commands[tick] = controller.decide(tick, rollout.frames[:, max(tick - episode.delay_ticks, 0)])
    return Recording(commands, rollout)


def commands_csv(joints: list[str], commands: Array) -> bytes:
    rows = np.c_[np.arange(len(commands)) / CONTROL_RATE, commands]
    return csv_file(["time_s", *joints], ([f"{value:.5f}" for value in row] for row in rows))
