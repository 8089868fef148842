import numpy as np
import pytest
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from evorobo.brains import tripod
from evorobo.physics import Episode, LaneEngine
from evorobo.physics.commands import gait_angles
from evorobo.robot import load_robot
from evorobo.tasks.gym import LocomotionEnv


def test_rewards_add_up_to_the_distance_and_the_next_step_resets(hexapod):
    episode = Episode(seconds=2)
    env = RecordEpisodeStatistics(LocomotionEnv(LaneEngine(hexapod), 3, episode))
    start, _ = env.reset(seed=0)
    assert start in env.observation_space
    for angles in gait_angles(hexapod, tripod(hexapod)[None], episode.ticks)[0]:
        actions = np.tile(angles, (3, 1))
        assert actions in env.action_space
        _, _, terminated, truncated, info = env.step(actions)
    assert truncated.all()
    assert not terminated.any()
    assert info["episode"]["r"] == pytest.approx(0.43, abs=0.04)
    sensors, rewards, _, truncated, _ = env.step(actions)
    np.testing.assert_array_equal(sensors, start)
    assert not rewards.any()
    assert not truncated.any()


def test_a_fall_or_a_blow_up_terminates_that_episode_alone():
    env = LocomotionEnv(LaneEngine(load_robot("biped")), 3, strict=True)
    env.reset()
    actions = np.zeros((3, 6), np.float32)
    actions[1, [2, 5]], actions[2, 0] = -0.5, np.nan
    steps = [env.step(actions) for _ in range(120)]
    assert np.any([step[2] for step in steps], axis=0).tolist() == [False, True, True]
    assert all(np.isfinite(step[0]).all() and np.isfinite(step[1]).all() for step in steps)
