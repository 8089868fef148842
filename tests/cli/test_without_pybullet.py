import json

import pytest
from builders import TINY_JOBS

HIDDEN = "import sys; sys.modules['pybullet'] = None"


@pytest.mark.parametrize("name", ["evolution", "study"])
def test_a_job_works_names_its_engine_and_says_once_how_to_get_pybullet(launch, tmp_path, name):
    (tmp_path / "job.toml").write_text(TINY_JOBS[name])
    out, said = launch("run", "job.toml", "--workers", 1, "--out", "run", "--json", first=HIDDEN).communicate()
    assert (json.loads(out)["confirmed_by"], said.count("pip install pybullet")) == ("lanes at 1200 Hz", 1)
    assert not any(
        "pybullet" in path.read_text().lower()
        for path in tmp_path.glob("run/**/*.*")
        if path.suffix in (".csv", ".json")
    )
    if name == "study":
        assert (
            json.loads((tmp_path / "run/seed-0/damage-lose-0/summary.json").read_text())["engine"] == "lanes at 1200 Hz"
        )


@pytest.mark.parametrize("command", ["repertoire --engine bullet", "run agreement", "bench"])
def test_what_needs_pybullet_says_so_before_any_work(launch, tmp_path, command):
    run = launch(*command.split(), first=HIDDEN)
    assert ("needs PyBullet" in run.communicate()[1], run.returncode, list(tmp_path.iterdir())) == (True, 2, [])
