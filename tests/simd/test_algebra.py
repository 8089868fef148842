"""Lane arithmetic against NumPy and SciPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from evorobo.simd import LANES, WIDTH, Quaternion, Sym3, Vec3, sincos
from evorobo.simd.arguments import per_episode, shared
from evorobo.simd.rows import read, write


def compute(angle, turn, step, tensor, index, table, waves, rotation, solved, found):
    write(waves, 0, sincos(angle[0]))
    write(rotation, 0, read(Quaternion, turn, 0).turned(read(Vec3, step, 0)).matrix())
    write(solved, 0, read(Sym3, tensor, 0).inverse() @ read(Vec3, step, 0))
    found[0] = table.at(index[0])


@given(st.integers(0, 10**6))
def test_each_lane_gets_its_own_right_answer(seed):
    rng, count = np.random.default_rng(seed), 2 * WIDTH + 3
    angles, turns, steps = (
        rng.uniform(-30, 30, count),
        Rotation.random(count, rng=rng),
        rng.uniform(-0.1, 0.1, (count, 3)),
    )
    roots = rng.normal(size=(count, 3, 3))
    tensors, indices = roots @ roots.swapaxes(1, 2) + np.eye(3), np.resize([2, 0, -5, 1e9, np.nan], count)
    inputs = angles, turns.as_quat(), steps, tensors[:, [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]], indices
    waves, rotation, solved, found = outputs = [np.zeros((count, size), np.float32) for size in (2, 9, 3, 1)]
    arguments = [per_episode(np.array(each, np.float32, order="C")) for each in inputs]
    LANES.run(compute, count, *arguments, shared(np.float32([10, 11, 12, 13])), *map(per_episode, outputs))

    np.testing.assert_allclose(waves.T, [np.sin(angles), np.cos(angles)], atol=2e-5)
    np.testing.assert_allclose(
        rotation.reshape(-1, 3, 3).mT, (Rotation.from_rotvec(steps) * turns).as_matrix(), atol=2e-6
    )
    np.testing.assert_allclose(solved, np.linalg.solve(tensors, steps[..., None])[..., 0], atol=1e-6)
    assert found[:5, 0].tolist() == [12, 10, 10, 13, 10]
