"""The kinds of experiment, by the name that a file gives them."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from evorobo.errors import InputError
from evorobo.jobs.agreement import AgreementJob
from evorobo.jobs.base import Job, Runner
from evorobo.jobs.demo import DemoJob
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.experiment_file import Values, anchored, merged
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.recovery.navigation import NavigationJob
from evorobo.jobs.recovery.survey import SurveyJob
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.search.rivals import RivalsJob
from evorobo.store import Files, RunFolder, Summary


class ComparisonJob(Job):
    """Runs each variant of one experiment with the same seed."""

    kind: Literal["comparison"] = "comparison"
    figures: tuple[str, ...] = ()  # The keys of each variant's summary to show. By default, all.
    base: Values = Field(default_factory=dict)
    variants: dict[Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")], Values] = Field(min_length=1)

    def _jobs(self) -> dict[str, Job]:
        seeds = {"seed": self.seed, "seeds": 1}
        return {
            name: parse_job(merged(self.base, changes) | seeds, f"variants.{name}")
            for name, changes in self.variants.items()
        }

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        variants: dict[str, Values] = {}
        files: Files = {}
        for name, job in self._jobs().items():
            gathered, inputs = job.gather(runner)
            variants[name] = anchored(gathered.model_dump(mode="json", exclude_none=True), Path(".inputs", name))
            files |= {f".inputs/{name}/{path}": content for path, content in inputs.items()}
        return self.model_copy(update={"base": {}, "variants": variants}), files

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        summaries = {name: runner.within(folder, name, job) for name, job in self._jobs().items()}
        return {
            "variants": {name: {key: each.get(key) for key in self.figures or each} for name, each in summaries.items()}
        }


KINDS = (
    RepertoireJob,
    RecoveryJob,
    SearchJob,
    EvolutionJob,
    DemoJob,
    SurveyJob,
    NavigationJob,
    AgreementJob,
    RivalsJob,
    ComparisonJob,
)
JOBS: dict[str, type[Job]] = {job.model_fields["kind"].default: job for job in KINDS}


def parse_job(values: Values, source: object = "") -> Job:
    kind = values.get("kind")
    if not isinstance(kind, str) or kind not in JOBS:
        found = "this key is required" if kind is None else f"unknown kind {kind!r}"
        raise InputError(f"{f'{source}: ' if source else ''}kind: {found}; choose from: {', '.join(JOBS)}")
    return JOBS[kind].parse(values, source)
