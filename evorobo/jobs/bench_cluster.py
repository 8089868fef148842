"""What a repertoire costs its coordinator and Dask's scheduler, beside what it costs the workers."""

import time
from contextlib import closing

from evorobo.jobs.cluster import Cluster
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.workers import shared
from evorobo.physics import LaneEngine
from evorobo.robot import load_robot
from evorobo.search.loop import warm_up
from evorobo.store import Summary
from evorobo.tasks.shared import Grain

CORES, BATCHES = 64, 3


class _LargeCluster(Cluster):
    """Cuts each batch as for so many cores, whatever it has."""

    @property
    def size(self) -> int:
        return CORES

    def processor_seconds(self) -> list[float]:
        workers = sum(self.client.run(time.process_time).values())
        return [time.process_time(), self.client.run_on_scheduler(time.process_time), workers]


def coordination(address: str, name: str, batch_size: int) -> Summary:
    robot = load_robot(name)
    job = RepertoireJob(evaluations=BATCHES * batch_size, batch_size=batch_size).fitted(robot)
    algorithm, task = job.algorithm(robot), job.search_task(robot)
    with closing(_LargeCluster(address)) as cluster, shared(task, Grain.of(LaneEngine), cluster) as team:
        warm_up(team, algorithm.space, CORES * LaneEngine.block_size)
        batches = job.generations(algorithm, team)
        next(batches)  # Random genomes cost less to make than children.
        before = cluster.processor_seconds()
        list(batches)
        spent = zip(before, cluster.processor_seconds(), strict=True)
        coordinator, scheduler, workers = (1e6 * (end - start) / ((BATCHES - 1) * batch_size) for start, end in spent)
    costs = {"coordinator_us": coordinator, "scheduler_us": scheduler, "workers_us": workers}
    return {"batch_size": batch_size} | costs | {"cores_fed": workers / (coordinator + scheduler)}
