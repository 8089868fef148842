"""Scores a finished run's result afresh, perhaps with other cells, another descriptor, damage or another world."""

from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.experiment_file import Values, merged
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.results import SearchResult
from evorobo.jobs.runner import Runner
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.search.problem import pose
from evorobo.search.rescoring import Rescoring
from evorobo.store import RunFolder, Summary

SHARED = {"robot", "descriptor", "strict", "engine", "rate", "challenges", "world", "episode"}


def rescore_run(folder: RunFolder, job: Job, settings: Values, runner: Runner) -> Summary:
    if not isinstance(job, SearchJob | RepertoireJob) or job.seeds > 1:
        raise InputError(f"{folder.path} is not a single run of search or repertoire, so it has no archive")
    if isinstance(job, RepertoireJob):
        walking = {"kind": "locomotion", "fitness": "arc" if job.descriptor == "position" else "distance"}
        job = SearchJob(task=walking | job.model_dump(mode="json", include=SHARED), seed=job.seed)
    changed = SearchJob.parse(merged({"task": job.task}, {"task": settings.pop("task", {})}))
    problem, genomes = pose(changed.task, job.brain, None, runner), SearchResult(folder.path).elites.genomes
    if len(genomes) and genomes.shape[1] != problem.arena.space.genes:
        raise InputError(
            f"the run's genomes have {genomes.shape[1]} genes, and this task needs {problem.arena.space.genes}"
        )
    rescoring = Rescoring.parse(({} if {"bins", "cells"} & set(settings) else job.rescore.model_dump()) | settings)
    with problem.shared(runner) as task:
        return rescoring.summary(genomes, task, problem.arena, problem.is_noisy, job.seed)
