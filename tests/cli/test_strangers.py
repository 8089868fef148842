"""A run from someone else may run no code, and touch no file but its own."""

import json
import shutil
import sys

import pytest

from evorobo.shipped import locate

AGAIN = "repertoire", "--out", "theirs"


def test_no_command_runs_the_code_that_a_folder_names(summary_of, call, tmp_path):
    (tmp_path / "mine.py").write_text("open('ran', 'w')\ndef high(rollout):\n    return rollout.position[:, -1, 2]")
    task = (
        "task.fitness=mine.py:high",
        "task.episode.seconds=0.2",
        "confirm=0",
        "pictures=false",
        "algorithm.batch_size=8",
    )
    first = summary_of(
        "solve", "locomotion", *(f"--set={change}" for change in task), "--evaluations", 8, "--out", "theirs"
    )
    shutil.copy(tmp_path / "mine.py", tmp_path / "theirs")
    (tmp_path / "ran").unlink()
    assert [call(*command)[0] for command in (("replay", "theirs", "--width", 64), ("rescore", "theirs"))] == [0, 2]
    assert call("export", "theirs", "--format", "csv", "--out", "elites.csv")[0] == 0
    assert call("report", "theirs", "--motions", 1, "--workers", 1)[0] == 0
    assert "own code: mine.py:high" in (tmp_path / "theirs/report-1.html").read_text(encoding="utf-8")
    assert "--code mine.py:high" in call("resume", "theirs", "--evaluations", 16)[2]
    assert "--code mine.py:high" in call("run", "theirs/experiment.toml")[2]
    assert not (tmp_path / "ran").exists()
    assert summary_of("run", "theirs/experiment.toml", "--code", "mine.py:high") == first
    assert (
        json.loads(call("resume", "theirs", "--evaluations", 16, "--code", "mine.py:high", "--json")[1])["evaluations"]
        == 16
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets few users make links")
@pytest.mark.parametrize("name", [".report-1.html.draft", "map.png", "inner/folder"])
def test_a_link_out_of_a_run_is_refused(call, small_run, tmp_path, name):
    link = shutil.copytree(small_run.folder, tmp_path / "theirs") / name
    (tmp_path / "private").write_text("mine")
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(tmp_path / "private")
    for command in ("report", "theirs"), ("resume", "theirs"), ("run", "theirs/experiment.toml"), AGAIN:
        assert f"{name} is a link that leaves the run" in call(*command)[2]
    assert (tmp_path / "private").read_text() == "mine"


@pytest.mark.parametrize("is_absolute", [False, True])
def test_a_stored_path_out_of_a_run_is_refused(call, small_run, tmp_path, is_absolute):
    private = shutil.copy(locate("robot", "hexapod", ".urdf"), tmp_path / "private.urdf")
    settings = (small_run.folder / "experiment.toml").read_text().replace("seeds = 1", "seeds = 2")
    (tmp_path / "theirs").mkdir()
    way = private.as_posix() if is_absolute else "../private.urdf"
    (tmp_path / "theirs/experiment.toml").write_text(settings.replace("robot.urdf", way))
    assert "may use only the files in its own folder" in call("resume", "theirs")[2]
    assert not list(tmp_path.glob("theirs/*/robot.urdf"))


def test_a_variant_cannot_hide_a_path_behind_its_name(call, tmp_path):
    (tmp_path / "theirs").mkdir()
    for name in "figures", "choices", "task":
        variant = f'variants.{name} = {{ kind = "python:a", servos = "../private.txt" }}'
        (tmp_path / "theirs/experiment.toml").write_text(f'kind = "comparison"\n{variant}\nversions = {{}}')
        assert "may use only the files in its own folder" in call("run", "theirs/experiment.toml")[2]


def test_a_run_with_no_versions_is_not_taken_for_a_file_of_the_users(call, small_run, tmp_path):
    theirs = shutil.copytree(small_run.folder, tmp_path / "theirs")
    (theirs / "trap.py").write_text("open('ran', 'w')")
    (theirs / "experiment.toml").write_text('kind = "evolution"\nfitness = "trap.py:f"')
    assert "is damaged" in call("run", "theirs/experiment.toml")[2]
    assert not (tmp_path / "ran").exists()


def test_workers_import_nothing_from_the_working_folder(launch, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    (tmp_path / "loky.py").write_text("open('ran', 'w')")
    as_installed = "import sys; sys.path.remove('')"
    command = "solve", "arm", "--evaluations", 256, "--set", "pictures=false", "--set", "seeds=2", "--workers", 2
    run = launch(*command, first=as_installed)
    assert (run.communicate() and run.returncode, (tmp_path / "ran").exists()) == (0, False)
