import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from evorobo.recovery.course import Course
from evorobo.recovery.navigation import Moves, Navigator, Planning, after, between

POSES = arrays(float, 3, elements=st.floats(-3, 3))


@given(POSES, POSES)
def test_the_move_between_two_poses_undoes_after(pose, move):
    assert between(pose, after(pose, move)) == pytest.approx(move, abs=1e-9)


def test_the_way_round_an_obstacle_is_two_tangents_and_an_arc():
    course = Course(goal=(4, 0), obstacles=[(2, 0, 0.7)])
    assert course.clearance(np.array([0.0, 1]), np.array([4.0, 1])) == pytest.approx(0.3)
    assert course.way_to_go(0.3)(np.zeros((1, 2))) == pytest.approx(2 * 3**0.5 + np.pi / 3, rel=0.03)


def steps_to_goal(learns):
    """On a point robot whose gaits all veer left, more than any that was simulated."""
    rng, course = np.random.default_rng(0), Course()
    mean = rng.uniform(-0.5, 0.5, (150, 3))
    spread = np.zeros((150, 3, 1)) + np.array([0, 0.1, 0.2])[:, None]
    navigator = Navigator(Planning(), course, Moves(rng.random((150, 4)), mean, spread), girth=0.2)
    pose = np.zeros(3)
    for step in range(40):
        if np.linalg.norm(pose[:2] - course.goal) < course.goal_radius:
            return step
        gait = navigator.next_gait(pose, rng)
        move = mean[gait] + (0, 0.4, 0.8)
        if course.clearance(pose[:2], after(pose, move)[:2]) < 0.2:
            break
        pose = after(pose, move)
        if learns:
            navigator.learn(gait, move)
    return np.inf


def test_learning_reaches_the_goal_sooner():
    assert steps_to_goal(learns=True) < min(15, steps_to_goal(learns=False))
