"""The jobs that measure the engines, at sizes too small to mean much."""

import numpy as np
import pytest
from scipy.stats import spearmanr

import evorobo
from evorobo.bench.peers import TunedBullet, TunedMujoco
from evorobo.brains import PeriodicGait, tripod
from evorobo.physics.commands import gait_angles
from evorobo.runs.experiment_file import read_experiment
from evorobo.runs.runner import Runner
from evorobo.runs.stored import JOBS
from evorobo.shipped import shipped


@pytest.mark.parametrize("peer", [TunedBullet, TunedMujoco])
def test_the_benchmarks_peers_really_walk_the_episode(hexapod, peer):
    (angles,) = gait_angles(hexapod, PeriodicGait(hexapod), tripod(hexapod)[None], 300)
    assert peer(hexapod).distance(angles) == pytest.approx(1.13, abs=0.15)


def test_the_agreement_table_follows_from_its_gaits(tmp_path):
    settings = {"robots": [], "bodies": 1, "body_evaluations": 400, "worlds": [{}], "confirm": {"random": 6, "best": 2}}
    (row,) = evorobo.run("agreement", out=tmp_path, workers=1, **settings).summary["agreement"]
    stored, real, finer = np.loadtxt(tmp_path / "gaits.csv", delimiter=",", skiprows=1, usecols=(4, 5, 6)).T
    assert row["rank"] == pytest.approx(spearmanr(stored[:6], real[:6]).statistic)
    assert row["kept"] == pytest.approx(np.median(real[6:] / stored[6:]))
    assert row["self_kept"] == pytest.approx(np.median(finer[6:] / real[6:]))
    assert (real != finer).all()


@pytest.mark.parametrize("path", shipped("experiments", ".toml").values(), ids=lambda path: path.stem)
def test_shipped_experiments_are_valid(path):
    values = read_experiment(path)
    job, _ = JOBS[values["kind"]].parse(values).prepare(Runner(1, False))
    assert job.kind == values["kind"]
