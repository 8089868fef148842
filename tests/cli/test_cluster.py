"""A real Dask scheduler and workers, on loopback. The workers run in a folder where the runs' paths lead nowhere."""

import json
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from builders import TINY_JOBS, wait_for

from evorobo.parallel.cluster import Cluster

pytestmark = pytest.mark.xdist_group("cluster")

WAITS_HALFWAY = """
import pathlib, time
from evorobo.parallel.cluster import Cluster
calls, submit, flag = [], Cluster._submit, pathlib.Path("halfway")
def waiting(*arguments):
    calls.append(submit(*arguments))
    if len(calls) == 20:
        flag.touch()
    while flag.exists():
        time.sleep(0.01)
    return calls[-1]
Cluster._submit = waiting
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, dask = tmp_path_factory.mktemp("cluster"), [sys.executable, "-m", "dask"]
    common, quiet = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", "it.json"], subprocess.DEVNULL
    addresses = "--dashboard-address", "127.0.0.1:0"
    commands = [["scheduler", "--port", "0"], *[["worker", "--no-nanny", "--nthreads", "1"]] * 3]
    processes = [subprocess.Popen([*dask, *each, *common, *addresses], cwd=folder, stderr=quiet) for each in commands]
    try:
        from distributed import Client

        with Client(scheduler_file=str(folder / "it.json"), timeout=100) as client:
            client.wait_for_workers(3, timeout=200)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize("name", ["evolution", "search", "survey", "study"])
def test_a_job_gives_the_same_on_a_cluster(cluster, summary_of, tmp_path, name):
    client, _ = cluster
    (tmp_path / "job.toml").write_text(TINY_JOBS[name])
    before = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    assert summary_of("run", "job.toml", "--scheduler", client.scheduler.address) == summary_of(
        "run", "job.toml", "--workers", 1
    )
    assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before


def test_results_come_as_they_are_done(cluster, tmp_path):
    def wait(flag):
        while flag and not flag.exists():
            time.sleep(0.01)
        return bool(flag)

    with closing(Cluster(cluster[0].scheduler.address)) as executor:
        results = executor.as_done(wait, [tmp_path / "go", None])
        assert next(results) == (1, False)
        (tmp_path / "go").touch()
        assert list(results) == [(0, True)]


def test_the_bench_times_the_coordinator_apart_from_the_workers(cluster, summary_of):
    costs = summary_of("bench", "biped", "--evaluations", 200, "--scheduler", cluster[0].scheduler.address)
    assert costs["cores_fed"] == pytest.approx(costs["workers_us"] / (costs["coordinator_us"] + costs["scheduler_us"]))


def test_a_worker_killed_halfway_changes_nothing(cluster, launch, small_run, tmp_path):
    client, workers = cluster
    run = launch(
        "run",
        small_run.folder / "experiment.toml",
        "--scheduler",
        client.scheduler.address,
        "--out",
        "out",
        "--json",
        first=WAITS_HALFWAY,
    )
    wait_for((tmp_path / "halfway").exists, run)
    workers[0].kill()
    (tmp_path / "halfway").unlink()
    assert json.loads(run.communicate()[0]) | {"search_seconds": 0} == small_run.summary | {"search_seconds": 0}
    np.testing.assert_array_equal(np.load(tmp_path / "out/repertoire.npz")["genomes"], small_run.genomes)


@pytest.mark.parametrize("seeds", [1, 3])
def test_a_lost_scheduler_gets_a_message_and_the_run_goes_on_without_it(call, summary_of, tmp_path, monkeypatch, seeds):
    from distributed import Client

    command = sys.executable, "-m", "dask", "scheduler", "--host", "127.0.0.1", "--port", "0", "--no-dashboard"
    places = "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "it.json"
    scheduler, submit = subprocess.Popen([*command, *places], cwd=tmp_path, stderr=subprocess.DEVNULL), Client.map

    def submit_and_kill(*arguments, **options):
        futures = submit(*arguments, **options)
        scheduler.kill()
        return futures

    monkeypatch.setattr(Client, "map", submit_and_kill)
    monkeypatch.setattr("evorobo.parallel.cluster.PATIENCE", 2)
    monkeypatch.setattr(Cluster, "size", 2)  # So that three seeds go side by side, though no worker ever comes.
    try:
        with Client(scheduler_file=str(tmp_path / "it.json"), timeout=100) as client:
            address = client.scheduler.address
        settings = "--evaluations", 256, "--set", "pictures=false", "--set", f"seeds={seeds}"
        code, _, error = call("solve", "arm", *settings, "--out", "run", "--scheduler", address)
    finally:
        scheduler.kill()
        scheduler.wait()
    assert (code, "Traceback" in error) == (2, False)
    assert f"lost the Dask scheduler at {address}" in error
    assert "failed" not in summary_of("resume", "run", "--workers", 1)
