"""A real Dask scheduler and workers, on loopback. The workers run in a folder where the runs' paths lead nowhere."""

import json
import subprocess
import sys

import numpy as np
import pytest
from builders import TINY_JOBS, wait_for

pytestmark = pytest.mark.xdist_group("cluster")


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
            client.wait_for_workers(3)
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


def test_the_bench_times_the_coordinator_apart_from_the_workers(cluster, summary_of):
    costs = summary_of("bench", "biped", "--evaluations", 200, "--scheduler", cluster[0].scheduler.address)
    assert costs["cores_fed"] == pytest.approx(costs["workers_us"] / (costs["coordinator_us"] + costs["scheduler_us"]))


def test_a_worker_killed_halfway_changes_nothing(cluster, launch, small_run, tmp_path):
    client, workers = cluster
    often = "from evorobo.jobs import checkpoint; checkpoint.SAVE_SECONDS = 0"
    run = launch(
        "run",
        small_run.folder / "experiment.toml",
        "--scheduler",
        client.scheduler.address,
        "--out",
        "out",
        "--json",
        first=often,
    )
    metrics = tmp_path / "out/metrics.csv"
    wait_for(lambda: metrics.exists() and metrics.read_text().count("\n") > 6, run)
    workers[0].kill()
    assert not (tmp_path / "out/repertoire.npz").exists()
    assert json.loads(run.communicate()[0]) | {"search_seconds": 0} == small_run.summary | {"search_seconds": 0}
    np.testing.assert_array_equal(np.load(tmp_path / "out/repertoire.npz")["genomes"], small_run.genomes)
