"""What a repertoire costs its coordinator and Dask's scheduler, beside what it costs the workers."""

import time
from contextlib import closing

from evorobo.jobs.repertoire import RepertoireJob
from evorobo.parallel.cluster import Cluster
from evorobo.physics import LaneEngine
from evorobo.robot import load_robot
from evorobo.search import generations
from evorobo.store import Summary
from evorobo.user_code import UserCode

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
    job = RepertoireJob(batch_size=batch_size)
    problem = job.problem_for(load_robot(name))
    algorithm = job.new_algorithm(problem, UserCode())
    with closing(_LargeCluster(address)) as cluster, problem.shared(cluster) as task:
        problem.warm_up(task, CORES * LaneEngine.block_size)
        batches = generations(algorithm, task, evaluations=BATCHES * batch_size, batch_size=batch_size, seed=0)
        next(batches)  # Random genomes cost less to make than children.
        before = cluster.processor_seconds()
        list(batches)
        spent = zip(before, cluster.processor_seconds(), strict=True)
        coordinator, scheduler, workers = (1e6 * (end - start) / ((BATCHES - 1) * batch_size) for start, end in spent)
    costs = {"coordinator_us": coordinator, "scheduler_us": scheduler, "workers_us": workers}
    return {"batch_size": batch_size} | costs | {"cores_fed": workers / (coordinator + scheduler)}
