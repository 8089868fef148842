"""The kinds of experiment, by the name that a file gives them."""

import os

from evorobo.errors import InputError
from evorobo.jobs.agreement import AgreementJob
from evorobo.jobs.base import Job
from evorobo.jobs.comparison import ComparisonJob
from evorobo.jobs.demo import DemoJob
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.experiment_file import Values, read_stored
from evorobo.jobs.imported import ImportJob
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.recovery.navigation import NavigationJob
from evorobo.jobs.recovery.survey import SurveyJob
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.search.rivals import RivalsJob
from evorobo.store import EXPERIMENT, SUMMARY, RunFolder

KINDS = (
    *(RepertoireJob, RecoveryJob, SearchJob, EvolutionJob, DemoJob, ImportJob),
    *(SurveyJob, NavigationJob, AgreementJob, RivalsJob, ComparisonJob),
)
JOBS: dict[str, type[Job]] = {job.model_fields["kind"].default: job for job in KINDS}


def job_class(values: Values, source: object = "") -> type[Job]:
    kind = values.get("kind")
    if not isinstance(kind, str) or kind not in JOBS:
        found = "this key is required" if kind is None else f"unknown kind {kind!r}"
        raise InputError(f"{f'{source}: ' if source else ''}kind: {found}; choose from: {', '.join(JOBS)}")
    return JOBS[kind]


def parse_job(values: Values, source: object = "") -> Job:
    return job_class(values, source).parse(values, source)


def stored_job(folder: RunFolder) -> Job:
    return parse_job(read_stored(folder.path), folder.path / EXPERIMENT)


def finished(folder: str | os.PathLike[str]) -> tuple[RunFolder, Job]:
    opened = RunFolder.open(os.fspath(folder))
    job = stored_job(opened)
    if not opened.has(SUMMARY):
        raise InputError(f"{opened.path} is not finished; run: evorobo resume {opened.path}")
    return opened, job
