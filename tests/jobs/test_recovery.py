import shutil

import pytest

import evorobo
from evorobo.tasks import distance

QUIET = {"workers": 1, "progress": False}


def test_recovery_reports_fresh_noise_free_episodes(tmp_path, small_run):
    copy = shutil.copytree(small_run.folder, tmp_path / "copy")
    result = evorobo.recover(
        copy, ["lose:0,3", "weaken:1:0.2"], noise=0.05, animation=False, out=tmp_path / "out", **QUIET
    )
    summary, trials = result.summary, result.trials
    gaits = [small_run.genomes[0], result.genome]
    before, after = distance(evorobo.simulate(gait=gaits, damage=summary["damage"], engine="bullet", workers=1))
    assert (summary["before_m_s"], summary["after_m_s"]) == pytest.approx((before / 5, after / 5))
    assert (trials["gait"][0], trials["measured_m"][0]) == pytest.approx((0, before), abs=0.2)
    assert len(trials["gait"]) == summary["trials"]
    assert trials["gait"][trials["measured_m"].argmax()] == summary["gait"]
    assert 0 < abs(trials["measured_m"].max() - after) < 0.2

    shutil.rmtree(copy)
    (result.folder / "summary.json").unlink()
    assert evorobo.resume(result, **QUIET).summary == summary


def test_a_survey_agrees_with_single_recoveries(tmp_path):
    repertoire = {
        "evaluations": 1500,
        "batch_size": 250,
        "episode": {"seconds": 1},
        "confirm": {"random": 1, "best": 1},
    }
    survey = evorobo.run(
        "hexapod-damage",
        damages=["lose:0", ["lose:1", "lock:4"]],
        repertoire=repertoire,
        out=tmp_path / "all",
        workers=2,
    )
    rows = survey.summary["damages"]
    single = evorobo.recover(survey, ["lose:1", "lock:4"], animation=False, out=tmp_path / "one", **QUIET).summary
    assert [rows[1][key] for key in ("before_m_s", "after_m_s", "trials")] == [
        single[key] for key in ("before_m_s", "after_m_s", "trials")
    ]
    assert survey.summary["mean"]["after_m_s"] == pytest.approx((rows[0]["after_m_s"] + rows[1]["after_m_s"]) / 2)
    assert survey.summary["mean"]["after_m_s"] > survey.summary["mean"]["random_m_s"]
