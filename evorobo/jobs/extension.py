"""Gives a search another budget."""

from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.checkpoint import CHECKPOINT, evaluations_spent
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.experiment_file import Values, experiment_text
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.runner import Runner
from evorobo.jobs.search.job import SearchJob
from evorobo.settings import read_toml
from evorobo.store import EXPERIMENT, SUMMARY, RunFolder


def extend(folder: RunFolder, job: Job, budgets: Values, runner: Runner) -> None:
    """The budgets are new totals. One that is None no longer applies."""
    if not isinstance(job, RepertoireJob | EvolutionJob | SearchJob) or job.seeds > 1:
        raise InputError(f"{folder.path} is not a single run of repertoire, evolve or search, so it cannot be extended")
    if isinstance(job, EvolutionJob):
        job.habitat(runner)  # Without its fitness the run could not finish again.
    elif folder.has(SUMMARY) and not folder.has(CHECKPOINT):
        raise InputError(f"{folder.path} has no {CHECKPOINT}, so its search cannot go on")
    if isinstance(job, SearchJob):
        job.prepared(runner)
    given = {key: value for key, value in budgets.items() if value is not None}
    totals = job.parse(given).model_dump(include=set(given))
    spent = job.spent(folder) if isinstance(job, EvolutionJob) else {"evaluations": evaluations_spent(folder)}
    for key, total in totals.items():
        if total < spent[key]:
            raise InputError(f"{key} is the new total, so it must be at least the {spent[key]:,} spent, got {total:,}")
    kept = {
        key: value for key, value in read_toml(folder.path / EXPERIMENT).items() if key not in (*budgets, "versions")
    }
    with folder.locked():
        folder.remove(SUMMARY)
        folder.write(EXPERIMENT, experiment_text(kept | totals).encode())
