import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from evorobo.brains import PeriodicGait, tripod
from evorobo.physics import LaneEngine, Rollout, frame
from evorobo.robot import World, load_robot
from evorobo.tasks import Challenge, Locomotion, distance, duty, orientation, usual_challenges


def still(episodes=1):
    frames = np.zeros((episodes, 11, frame.FEET + 12), np.float32)
    frames[..., frame.ORIENTATION + 3] = 1
    return Rollout(frames, 6)


def test_duty_and_distance():
    episode = still()
    episode.stance[0, :4, 2] = 1
    episode.position[0, [0, -1]] = (0.5, 0, 0), (0.2, 7, 0)
    assert duty(episode)[0] == pytest.approx([0, 0, 0.3, 0, 0, 0])
    assert distance(episode) == pytest.approx(-0.3)


def test_orientation_counts_time_beyond_the_threshold():
    episode, angles = still(), np.zeros((11, 3))
    angles[1:3, 0], angles[3, 0], angles[4:8, 1], angles[8:, 1], angles[2:, 2] = 0.02, -1, -0.5, 0.015, 3
    episode.orientation[0] = Rotation.from_euler("xyz", angles).as_quat()
    assert orientation(episode)[0] == pytest.approx([0.2, 0.1, 0, 0.4, 0.9, 0])


class Scripted(LaneEngine):
    def digest(self, *_, **__):
        episodes = still(7)
        episodes.position[:, -1, 0] = 1, 1, 1, 1, 1, 1, -1
        episodes.torso_down[1, 4] = episodes.legs_touch[2, 4] = episodes.frames[4, -1, frame.BLOWN_UP] = 1
        episodes.orientation[3, 4] = Rotation.from_euler("y", 1.6).as_quat()
        episodes.overlap[5:] = 0.001 * self.robot.size
        return episodes.digest


def test_what_is_void_and_what_is_doubted(hexapod):
    strict, lenient = (
        Locomotion(Scripted(hexapod), None, strict=s).evaluate(None, None).fitness for s in (True, False)
    )
    np.testing.assert_allclose(strict, [1, np.nan, np.nan, np.nan, np.nan, 0.5, -1], rtol=1e-5)
    np.testing.assert_allclose(lenient, [1, 1, 1, 1, np.nan, 0.5, -1.5], rtol=1e-5)


def test_a_challenge_changes_friction_and_step(hexapod):
    gait, genome = PeriodicGait(hexapod), tripod(hexapod)[None]
    task = Locomotion(LaneEngine(hexapod, World(friction=0.8)), gait, challenges=[Challenge(rate=300, friction=0.5)])
    expected = distance(LaneEngine(hexapod, World(friction=0.4), rate=300).run(gait, genome))
    assert (
        task.evaluate(genome, [0], 1).fitness == pytest.approx(expected, abs=1e-4) != task.evaluate(genome, [0]).fitness
    )


@pytest.mark.parametrize(
    ("challenges", "describing"),
    [
        ([], 0),
        ([{"rate": 120}, {"rate": 180}], 0),
        ([{"rate": 480, "friction": 0.8}, {"rate": 360}], 1),
        ([{"rate": 360}, {"rate": 960, "friction": 0.3}, {"rate": 960, "bumps": 0.01}], 1),
        ([{"rate": 960, "damage": ["lose:0"]}], 0),
    ],
)
def test_descriptors_come_from_the_finest_episode_in_a_like_world(hexapod, challenges, describing):
    task = Locomotion(LaneEngine(hexapod), PeriodicGait(hexapod), challenges=list(map(Challenge.parse, challenges)))
    assert task.describing == describing


def test_a_challenge_changes_gravity(hexapod):
    engine = Challenge(gravity=1.5).applied(LaneEngine(hexapod, World(gravity=4)))
    assert engine.worlds[0] == World(gravity=6)


@pytest.mark.parametrize(("slack", "expected"), [(0.05, [1.05, 0.55]), (0.2, [1.2, 0.625])])
def test_slack_forgives_a_little_but_no_fall_and_no_step_back(hexapod, slack, expected):
    task = Locomotion(Scripted(hexapod), None, strict=True, challenges=[Challenge(slack=slack)])
    first, challenged = (task.evaluate(None, None, condition).fitness for condition in (0, 1))
    np.testing.assert_allclose(first[[0, 5]], [1, 0.5], rtol=1e-5)
    np.testing.assert_allclose(challenged, [expected[0], *[np.nan] * 4, expected[1], -1], rtol=1e-5)


def test_legs_that_bend_in_one_plane_get_harder_challenges():
    finest = {name: usual_challenges(load_robot(name))[-1].rate for name in ("hexapod", "snake", "quadruped", "biped")}
    assert finest == {"hexapod": 360, "snake": 360, "quadruped": 960, "biped": 960}


@pytest.mark.parametrize(("path", "rate"), [("go1/go1.urdf", 960), ("pexod/pexod.urdf", 360)])
def test_so_do_upright_legs_that_can_also_swing_sideways(data, path, rate):
    assert usual_challenges(load_robot(data / "urdf" / path))[-1].rate == rate
