import numpy as np
import pytest
from builders import random_genomes
from scipy.ndimage import gaussian_filter1d

from evorobo import InputError
from evorobo.brains import PeriodicGait, tripod
from evorobo.physics import BulletEngine
from evorobo.physics.commands import gait_angles
from evorobo.robot import load_robot
from evorobo.tasks import distance


def published_signal(amplitude, phase, duty, tick):
    square = np.where(np.arange(100) < round(100 * duty), 1.0, -1.0)
    return (
        amplitude * gaussian_filter1d(square, 3, mode="wrap", radius=10)[(tick * 100 // 60 + round(100 * phase)) % 100]
    )


def test_commands_are_the_published_signals_ramped_in(hexapod):
    genomes = np.r_[random_genomes(3), np.ones((1, 36)), np.zeros((1, 36))]
    for genome, angles in zip(genomes, gait_angles(hexapod, PeriodicGait(hexapod), genomes, 90), strict=True):
        for tick in (0, 7, 14, 40, 59, 60, 89):
            swing, lift = np.reshape([published_signal(*genes, tick) for genes in genome.reshape(12, 3)], (6, 2)).T
            expected = min(1, (tick + 1) / 15) * np.pi * np.c_[swing / 8, lift / 4, -lift / 4]
            assert angles[tick] == pytest.approx(expected.ravel(), abs=1e-5)


@pytest.mark.parametrize(("name", "genes"), [("hexapod", 36), ("quadruped", 24), ("biped", 12), ("snake", 24)])
def test_genes_follow_the_legs_or_else_the_joints(name, genes):
    assert PeriodicGait(load_robot(name)).genes == genes


def test_the_reference_gait_is_a_forward_trot_on_four_legs():
    robot = load_robot("quadruped")
    assert distance(BulletEngine(robot).run(PeriodicGait(robot), tripod(robot)[None])) > 0.3


@pytest.mark.parametrize("genomes", [np.zeros((1, 35)), np.zeros(36), np.full((1, 36), 1.5), np.full((1, 36), np.nan)])
def test_bad_genomes_are_refused(hexapod, genomes):
    with pytest.raises(InputError, match="36 genes"):
        PeriodicGait(hexapod).decode(genomes)
