import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from evorobo import InputError
from evorobo.brains import PeriodicGait, tripod
from evorobo.physics import Episode, LaneEngine
from evorobo.physics.commands import gait_angles
from evorobo.robot import load_robot
from evorobo.tasks.gym import LocomotionEnv


def test_rewards_add_up_to_the_distance_and_the_next_step_resets(hexapod):
    episode = Episode(seconds=2)
    env = RecordEpisodeStatistics(LocomotionEnv(LaneEngine(hexapod), 3, episode, reset_noise=0))
    start, _ = env.reset(seed=0)
    assert start in env.observation_space
    for angles in gait_angles(hexapod, PeriodicGait(hexapod), tripod(hexapod)[None], episode.ticks)[0]:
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


def test_a_reset_mask_leaves_the_other_robots_as_they_were(engine):
    env = LocomotionEnv(engine(load_robot("quadruped")), 2)
    start, _ = env.reset(seed=0)
    for _ in range(30):
        sensors, *_ = env.step(np.full(env.action_space.shape, 0.3, np.float32))
    after, _ = env.reset(seed=0, options={"reset_mask": np.array([True, False])})
    assert env.simulator.ticks.tolist() == [0, 30]
    np.testing.assert_array_equal(after, [start[0], sensors[1]])


def test_each_seed_has_its_own_start_near_the_standing_pose(engine, hexapod):
    env = LocomotionEnv(engine(hexapod), 3)
    first, second, third = env.reset(seed=7)[0]
    np.testing.assert_array_equal(env.reset(seed=[9, 7, 7])[0], [third, first, first])
    assert np.abs(first - second).max() > 0.01
    now = env.simulator.now
    assert 0.02 < np.abs(now.angles - hexapod.rest).max() < 0.055
    assert not now.energy.any()


@pytest.mark.parametrize("name", ["Hexapod", "Quadruped", "Biped", "Snake", "Locomotion"])
@pytest.mark.filterwarnings("ignore:.*(infinity|symmetric and normalized)")  # As for Gymnasium's own robots.
def test_each_id_passes_gymnasiums_checks(name):
    check_env(gymnasium.make(f"evorobo/{name}-v0").unwrapped)


def test_the_vector_environment_equals_gymnasiums_own_vector_of_single_ones():
    keywords = {"num_envs": 3, "robot": "biped", "episode": {"seconds": 1, "sensor_noise": 0.01}}
    ours, theirs = (
        gymnasium.make_vec("evorobo/Locomotion-v0", vectorization_mode=mode, **keywords) for mode in (None, "sync")
    )
    assert isinstance(ours, LocomotionEnv)
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    actions, ends = np.zeros((3, 6), np.float32), np.zeros((2, 3), int)
    actions[1, 0] = np.nan
    for tick in range(150):
        if tick in (40, 41):  # One of these follows the second robot's end.
            mask = np.array([True, tick == 41, False])
            np.testing.assert_equal(*(env.reset(options={"reset_mask": mask}) for env in (ours, theirs)))
        step = ours.step(actions)
        np.testing.assert_equal(step, theirs.step(actions))
        ends += step[2:4]
    assert ends[0, 1] > 50
    assert ends[1].tolist() == [1, 0, 2]


def test_a_robot_that_falls_over_ends_its_episode():
    env = gymnasium.make("evorobo/Biped-v0")
    env.reset(seed=0)
    for _ in range(180):
        sensors, _, terminated, truncated, _ = env.step(np.array([0, 0, -0.5] * 2, np.float32))
        if terminated:
            break
    assert (terminated, truncated) == (True, False)
    assert sensors[2] < np.cos(np.radians(60))  # How far the torso's own z axis points up.


@pytest.mark.parametrize(
    "arguments",
    [
        {"seed": [1]},
        {"seed": -1},
        {"seed": 0.5},
        {"options": {"reset_mask": [0, 1]}},
        {"options": {"reset_mask": [True]}},
    ],
)
def test_a_bad_seed_or_mask_is_refused(hexapod, arguments):
    with pytest.raises(InputError, match="one for each robot"):
        LocomotionEnv(LaneEngine(hexapod), 2).reset(**arguments)
