"""Gives a search another budget."""

from evorobo.errors import InputError
from evorobo.runs.experiment_file import Values, experiment_text
from evorobo.runs.job import Job
from evorobo.runs.runner import Runner
from evorobo.settings import read_toml
from evorobo.store import EXPERIMENT, SUMMARY, RunFolder

BUDGETS = "evaluations", "minutes"


def new_totals(folder: RunFolder, job: Job, budgets: Values, runner: Runner) -> Values:
    """Refuses a total that is already spent."""
    spent, totals = job.spent(folder, runner), job.parse(budgets).model_dump(include=set(budgets))
    for key, total in totals.items():
        if total < spent[key]:
            raise InputError(f"{key} is the new total, so it must be at least the {spent[key]:,} spent, got {total:,}")
    return totals


def extend(folder: RunFolder, totals: Values) -> None:
    """A budget that has no new total no longer applies."""
    stored = read_toml(folder.path / EXPERIMENT)
    kept = {key: value for key, value in stored.items() if key not in (*BUDGETS, "versions")}
    with folder.locked():
        folder.remove(SUMMARY)
        folder.write(EXPERIMENT, experiment_text(kept | totals).encode())
