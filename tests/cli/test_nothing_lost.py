import os
import shutil
import signal
import sys

import numpy as np
import psutil
import pytest
from builders import TINY_JOBS, wait_for

from evorobo.creatures.database import CreatureDatabase
from evorobo.runs import checkpoint
from evorobo.shipped import locate
from evorobo.store import RunFolder

LONG = "solve", "maze", "--evaluations", "1e4", "--set", "pictures=false", "--set", "target=2", "--workers", 1
DYING = """
import os, shutil
def bowl(genomes):
    if os.getpid() != {parent} and os.path.exists({bomb!r}):
        shutil.rmtree({bomb!r}, ignore_errors=True)
        os._exit(9)
    return {{"fitness": genomes.sum(axis=1)}}
"""
SLOW_AND_UNSAVED = """
import time
from evorobo.runs import checkpoint
from evorobo.search.record import Recorded
checkpoint.SAVE_SECONDS, measures = 999, Recorded.measures
Recorded.measures = lambda self: (open("on", "w"), time.sleep(0.5), measures(self))[2]
"""


class Killed(BaseException):
    """Nothing catches it, so the folder is left as a kill would leave it."""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("name", TINY_JOBS)
def test_a_job_cut_off_in_the_middle_of_random_writes_ends_the_same(summary_of, call, tmp_path, monkeypatch, name):
    """Only a write changes the folder, so these are all the states that a kill can leave."""
    (tmp_path / "job.toml").write_text(TINY_JOBS[name])
    monkeypatch.setattr(checkpoint, "SAVE_SECONDS", 0)
    command, writes, last = ("run", "job.toml", "--workers", 1, "--out"), [], [None]

    def fragile(write):
        def attempt(place, *arguments):
            writes.append(arguments[0])
            if len(writes) == last[0]:
                if isinstance(place, RunFolder) and (place.path / arguments[0]).parent.exists():
                    target = place.path / arguments[0]
                    target.with_name(f".{target.name}.draft").write_bytes(arguments[1][:9])
                raise Killed
            return write(place, *arguments)

        return attempt

    monkeypatch.setattr(RunFolder, "write", fragile(RunFolder.write))
    monkeypatch.setattr(CreatureDatabase, "add", fragile(CreatureDatabase.add))
    whole, total, kills = summary_of(*command, "whole"), len(writes), 0
    for last[0] in np.random.default_rng(0).integers(1, total // 3 + 2, 3):
        writes.clear()
        try:
            call(*command, "cut")
        except Killed:
            kills += 1
    last[0] = None
    assert kills >= 2
    assert summary_of("resume", "cut", "--workers", 1) == whole


def test_a_study_killed_with_its_workers_busy_ends_the_same(summary_of, launch, tmp_path):
    command = "run", "maze", "--seeds", 2, "--set", "base={ evaluations = 2000, pictures = false }"
    run = launch(*command, "--workers", 2, "--out", "cut")
    wait_for(lambda: list(tmp_path.glob("cut/*/*/summary.json")), run)
    workers = psutil.Process(run.pid).children()
    run.kill()
    wait_for(lambda: all(map(has_ended, workers)), seconds=60)
    assert summary_of("resume", "cut", "--workers", 1) == summary_of(*command, "--workers", 1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process with no warning")
def test_sigterm_leaves_a_checkpoint_and_a_second_process_is_refused(summary_of, call, launch, tmp_path):
    run = launch(*LONG, "--out", "cut", first=SLOW_AND_UNSAVED)
    wait_for((tmp_path / "on").exists, run)
    assert "another process is working on cut" in call("resume", "cut")[2]
    assert not (tmp_path / "cut/checkpoint.npz").exists()
    run.send_signal(signal.SIGTERM)
    assert ("evorobo resume cut" in run.communicate()[1], run.returncode) == (True, 143)
    assert 0 < checkpoint.Checkpoint(RunFolder(tmp_path / "cut")).spent.evaluations < 9000
    assert summary_of("resume", "cut", "--workers", 1) == summary_of(*LONG)


def test_a_dead_worker_is_replaced(summary_of, call, tmp_path):
    (tmp_path / "mine.py").write_text(DYING.format(parent=os.getpid(), bomb=str(tmp_path / "bomb")))
    command = (
        "solve",
        "mine.py:bowl",
        "--set",
        "task.genes=3",
        "--set",
        "pictures=false",
        "--evaluations",
        600,
        "--workers",
    )
    (tmp_path / "bomb").mkdir()
    assert summary_of(*command, 2) == summary_of(*command, 1)
    assert not (tmp_path / "bomb").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size to stand in for a full disk")
def test_a_full_disk_gives_a_message_and_leaves_the_last_checkpoint_whole(summary_of, launch, tmp_path):
    first = "solve", "maze", "--evaluations", 512, *LONG[4:], "--out", "cut"
    summary_of(*first)
    saved = (tmp_path / "cut/checkpoint.npz").read_bytes()
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({len(saved)}, {len(saved)}))"
    run = launch("resume", "cut", "--evaluations", "1e4", "--workers", 1, first=full)
    assert ("cannot write cut/checkpoint.npz" in run.communicate()[1], run.returncode) == (True, 2)
    assert ((tmp_path / "cut/checkpoint.npz").read_bytes(), list(tmp_path.glob("cut/.*draft"))) == (saved, [])
    assert summary_of("resume", "cut", "--workers", 1) == summary_of(*LONG)


@pytest.mark.parametrize("name", ["experiment.toml", "summary.json", "checkpoint.npz"])
def test_a_file_that_was_cut_short_is_named(call, small_run, tmp_path, name):
    path = shutil.copytree(small_run.folder, tmp_path / "run") / name
    path.write_bytes(path.read_bytes()[:500].rpartition(b"\n")[0][: -1 if name == "summary.json" else None])
    code, _, error = call("resume", "run", *(("--evaluations", 5000) if name == "checkpoint.npz" else ()))
    assert (code, name in error, "damaged" in error) == (2, True, True), error


def test_a_run_moves_and_outlives_its_urdf(summary_of, tmp_path):
    (tmp_path / "cad").mkdir()
    shutil.copy(locate("robot", "quadruped", ".urdf"), tmp_path / "cad/dog.urdf")
    command = (
        "repertoire",
        "cad/dog.urdf",
        "--set",
        "episode.seconds=1",
        "--set",
        "confirm={random=1, best=1}",
        "--workers",
        1,
    )
    whole = summary_of(*command, "--evaluations", "2_000")
    summary_of(*command, "--evaluations", "1e3", "--out", "here")
    shutil.rmtree(tmp_path / "cad")
    shutil.move(tmp_path / "here", tmp_path / "à bord")
    assert summary_of("resume", "à bord", "--evaluations", 2000, "--workers", 1) == whole
