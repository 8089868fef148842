"""Lane arithmetic against NumPy and SciPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from scipy.spatial.transform import Rotation

from evorobo.simd import WIDTH, Lanes, Mat3, Quaternion, Row, Sym3, Table, Vec3, sincos, traced


class Case(Row):
    angle: Lanes
    turn: Quaternion
    step: Vec3
    tensor: Sym3
    index: Lanes

    sine: Lanes
    cosine: Lanes
    rotation: Mat3
    solved: Vec3
    found: Lanes


@traced
def _compute(case: Case, table: Table) -> None:
    case.sine, case.cosine = sincos(case.angle)
    case.rotation = case.turn.turned(case.step).matrix()
    case.solved = case.tensor.inverse() @ case.step
    case.found = table[case.index]


@njit
def compute(cases, table):
    _compute(cases[0], table)


@given(st.integers(0, 10**6))
def test_each_lane_gets_its_own_right_answer(seed):
    rng, cases = np.random.default_rng(seed), Case.zeros(1)
    case, turns, steps = cases[0], Rotation.random(WIDTH, rng=rng), rng.uniform(-0.1, 0.1, (WIDTH, 3))
    roots = rng.normal(size=(WIDTH, 3, 3))
    tensors = roots @ roots.swapaxes(1, 2) + np.eye(3)
    case["angle"], case["turn"], case["step"] = rng.uniform(-30, 30, WIDTH), turns.as_quat().T, steps.T
    case["tensor"] = tensors[:, [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]].T
    case["index"][0, :5] = 2, 0, -5, 1e9, np.nan
    compute(cases, np.array([10, 11, 12, 13], np.float32))

    np.testing.assert_allclose(
        [case["sine"], case["cosine"]], [np.sin(case["angle"]), np.cos(case["angle"])], atol=2e-5
    )
    expected = (Rotation.from_rotvec(steps) * turns).as_matrix()
    np.testing.assert_allclose(case["rotation"].reshape(3, 3, WIDTH).T, expected, atol=2e-6)
    np.testing.assert_allclose(case["solved"].T, np.linalg.solve(tensors, steps[..., None])[..., 0], atol=1e-6)
    assert case["found"][0, :5].tolist() == [12, 10, 10, 13, 10]


class Pair(Row):
    a: Vec3
    b: Vec3
    difference: Vec3


@traced
def _shuffle(pair: Pair) -> None:
    difference = pair.a - pair.b
    pair.a, pair.b = pair.b.cross(pair.a), pair.a
    pair.difference = difference


def test_what_was_read_keeps_its_value_when_it_is_overwritten():
    pairs, (a, b) = Pair.zeros(1), np.random.default_rng(0).random((2, 3, WIDTH), np.float32)
    pairs["a"], pairs["b"] = a, b
    njit(lambda pairs: _shuffle(pairs[0]))(pairs)
    found = [pairs[name][0] for name in ("a", "b", "difference")]
    np.testing.assert_allclose(found, [np.cross(b, a, axis=0), a, a - b], atol=1e-6)
