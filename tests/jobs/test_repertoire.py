import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import evorobo
from evorobo.brains import PeriodicGait
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.physics import LaneEngine
from evorobo.robot import load_robot
from evorobo.search import Grid
from evorobo.store import RunFolder
from evorobo.tasks import distance, duty

QUICK = {"progress": False, "confirm": {"random": 2, "best": 1}}


def assert_same(a, b):
    np.testing.assert_equal(a.elites, b.elites)
    assert a.summary | {"search_seconds": 0} == b.summary | {"search_seconds": 0}


def test_the_summary_describes_the_stored_gaits(small_run, hexapod):
    summary, distances = small_run.summary, small_run.distances
    assert (summary["evaluations"], summary["cells"]) == (4000, len(distances))
    assert (summary["best_m"], summary["median_m"]) == pytest.approx((distances[0], np.median(distances)))
    assert summary["qd_score"] == pytest.approx(distances[distances > 0].sum())
    assert summary["best_m"] > 0.6
    assert len(np.unique(Grid(6, 5).cells(small_run.descriptors))) == len(distances) > 500
    assert small_run.metrics["cells"][-1] == len(distances)
    assert set(small_run.figures) == {"confirmation", "footfalls", "map", "progress"}

    rollout = LaneEngine(hexapod, rate=120, kernel="specialised").run(PeriodicGait(hexapod), small_run.genomes[:50])
    assert (distance(rollout) >= distances[:50]).all()
    assert (distance(rollout) > distances[:50]).any()


def test_stored_duty_is_pybullets(small_run):
    sample = np.random.default_rng(0).permutation(len(small_run.genomes))[:24]
    real = duty(evorobo.simulate(gait=small_run.genomes[sample], engine="bullet", workers=1))
    errors = small_run.descriptors[sample] - real
    assert abs(errors.mean()) < 0.015
    assert np.median(np.abs(errors)) < 0.025


def test_confirmation_checks_descriptors(small_run):
    rows = [row for row in RunFolder(small_run.folder).read_table("confirmation.csv") if row["sample"] == "random"]
    gaits, grid = [row["gait"] for row in rows], Grid(6, 5)
    stored, real = (
        np.array([[row[f"{source}_descriptor_{leg}"] for leg in range(6)] for row in rows], float)
        for source in ("stored", "pybullet")
    )
    sound = np.isfinite(real).all(axis=1)
    again = duty(evorobo.simulate(gait=small_run.genomes[gaits], engine="bullet", workers=1))
    np.testing.assert_allclose(stored, small_run.descriptors[gaits], atol=1e-6)
    np.testing.assert_allclose(real[sound], again[sound], atol=1e-6)
    same = sound & (grid.cells(small_run.descriptors[gaits]) == grid.cells(again))
    assert [row["in_cell"] for row in rows] == same.tolist()
    assert small_run.summary["in_cell"] == same.mean()
    assert small_run.summary["descriptor_bias"] == pytest.approx((stored - real)[sound].mean(), abs=1e-6)
    assert small_run.summary["descriptor_error"] == pytest.approx(np.abs(stored - real)[sound].mean(), abs=1e-6)


@pytest.mark.parametrize(("claimed", "in_cell"), [(1.0, 1), (0.25, 0)])
def test_a_map_that_misplaces_its_gaits_is_told(tmp_path, caplog, claimed, in_cell):
    source = tmp_path / "still.dat"
    np.savetxt(source, [[*[claimed] * 6, 0, *[0] * 36]] * 10)  # These gaits stand still, with every foot down.
    settings = {"kind": "import", "source": str(source), "layout": "ite", "episode": {"seconds": 0.2}}
    summary = evorobo.run(settings, out=tmp_path / "run", workers=1, progress=False).summary
    assert (summary["in_cell"], summary["descriptor_bias"]) == (in_cell, claimed - 1)
    assert ("stored cell" in caplog.text) == (not in_cell)


@pytest.mark.parametrize(
    ("robot", "settings", "rate"),
    [
        ("hexapod", {}, 120),
        ("hexapod", {"rate": 300}, 300),
        ("hexapod", {"challenges": []}, 180),
        ("hexapod", {"descriptor": "position"}, 180),
        ("hexapod", {"world": {"terrain": {"kind": "rough"}}}, 180),
        ("hexapod", {"engine": "bullet"}, 240),
        ("quadruped", {}, 180),
        ("snake", {}, 180),
    ],
)
def test_only_challenged_sprawlers_on_flat_ground_start_with_a_coarse_step(robot, settings, rate):
    robot = load_robot(robot)
    assert RepertoireJob.parse(settings).problem_for(robot).task.engines[0].rate == rate


def test_kept_is_pybullets_distance_over_the_stored_one(small_run):
    real = distance(evorobo.simulate(gait=small_run.genomes[:3], engine="bullet", workers=1))
    assert small_run.summary["kept_best"] == pytest.approx(real.sum() / small_run.distances[:3].sum())
    assert 0.8 < small_run.summary["kept_best"] < 1.15


@pytest.mark.parametrize("settings", [{"evaluations": 900, "batch_size": 300}, {"evaluations": 20, "engine": "bullet"}])
def test_workers_change_nothing(tmp_path, settings):
    settings = settings | QUICK | {"episode": {"seconds": 0.5}}
    assert_same(*(evorobo.repertoire(out=tmp_path / str(n), workers=n, **settings) for n in (1, 3)))


def test_an_extended_run_equals_a_longer_one_even_after_moving(tmp_path):
    settings = QUICK | {"batch_size": 200, "episode": {"seconds": 1}, "workers": 1}
    evorobo.repertoire(out=tmp_path / "short", evaluations=400, **settings)
    moved = shutil.move(tmp_path / "short", tmp_path / "moved")
    extended = evorobo.resume(moved, evaluations=1e3, workers=1, progress=False)
    assert_same(extended, evorobo.repertoire(out=tmp_path / "long", evaluations=1000, **settings))
    assert_same(extended, evorobo.run(extended.folder / "experiment.toml", out=tmp_path / "again", workers=1))
    with pytest.raises(evorobo.InputError, match="at least the 1,000"):
        evorobo.resume(moved, evaluations=10)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes_to_the_same_repertoire(tmp_path, small_run, stop):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # A background job ignores it.
        "from evorobo.runs import checkpoint; checkpoint.SAVE_SECONDS = 0; from evorobo.cli import main; main()"
    )
    out = tmp_path / "killed"
    command = [sys.executable, "-c", script, "run", small_run.folder / "experiment.toml", "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (out / "checkpoint.npz").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        message = process.communicate()[1]
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert f"evorobo resume {out}" in message
    with pytest.raises(evorobo.InputError, match="not finished"):
        evorobo.load(out)
    assert_same(evorobo.resume(out, workers=1, progress=False), small_run)


@pytest.mark.parametrize(("robot", "dimensions"), [("quadruped", 4), ("biped", 2), ("snake", 6)])
def test_other_robots_get_a_fitting_map(tmp_path, robot, dimensions):
    result = evorobo.repertoire(robot, out=tmp_path, evaluations=600, batch_size=200, workers=1, **QUICK)
    assert result.descriptors.shape[1] == dimensions
    assert result.summary["best_m"] > 0.05


def test_a_run_in_which_every_episode_is_void_says_so(tmp_path):
    result = evorobo.repertoire("snake", out=tmp_path / "run", evaluations=20, strict=True, workers=1, **QUICK)
    assert [result.summary[key] for key in ("cells", "best_m", "kept")] == [0, None, None]
    with pytest.raises(evorobo.InputError, match="empty"):
        evorobo.recover(result, "lose:0")


def test_seeds_give_medians_of_separate_runs(tmp_path):
    settings = QUICK | {"evaluations": 200, "episode": {"seconds": 0.5}, "workers": 1}
    result = evorobo.repertoire(out=tmp_path / "all", seed=5, seeds=3, **settings)
    runs = [evorobo.load(result.folder / f"seed-{seed}") for seed in (5, 6, 7)]
    low, median, high = sorted(run.summary["best_m"] for run in runs)
    assert low < high
    assert result.summary["figures"]["best_m"] == {
        "median": median,
        "low": None,
        "high": None,
        "seeds_needed": 6,
        "mean": pytest.approx((low + median + high) / 3),
    }
    assert_same(runs[1], evorobo.repertoire(out=tmp_path / "one", seed=6, **settings))


def test_a_robot_that_can_only_go_sideways_is_told_so(tmp_path, caplog):
    box = '<collision><geometry><box size="0.1 0.1 0.02"/></geometry></collision>'
    body = f'<inertial><mass value="0.1"/></inertial>{box}'
    hinge = '<origin xyz="0 0.12 0"/><axis xyz="1 0 0"/><limit lower="-1" upper="1" effort="0.2" velocity="5"/>'
    (tmp_path / "flap.urdf").write_text(
        f'<robot name="flap"><link name="a">{body}</link><link name="b">{body}</link>'
        f'<joint name="j" type="revolute"><parent link="a"/><child link="b"/>{hinge}</joint></robot>'
    )
    result = evorobo.repertoire(tmp_path / "flap.urdf", out=tmp_path / "run", evaluations=50, workers=1, **QUICK)
    assert "--descriptor position" in caplog.text
    assert result.summary["kept_best"] is None


def test_distances_that_are_not_confirmed_are_told_of(tmp_path, caplog):
    (tmp_path / "boasts.dat").write_text(" ".join(map(str, [*[0.5] * 6, 3.0, *[0.1] * 36])))
    imported = evorobo.import_repertoire(tmp_path / "boasts.dat", "ite", out=tmp_path / "out", workers=1)
    assert imported.summary["kept"] < 0.1
    assert "when confirmed. Trust only" in caplog.text


def test_stored_distances_are_a_fair_estimate(small_run):
    """Over the whole map, against a step so fine that it agrees with PyBullet to 1% on such gaits."""
    fine = evorobo.problem({"kind": "locomotion", "rate": 720, "challenges": []}).evaluate(small_run.genomes).fitness
    forward = small_run.elites.fitness > 0
    assert np.nansum(fine[forward]) / small_run.elites.fitness[forward].sum() == pytest.approx(1, abs=0.05)
