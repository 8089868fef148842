"""A job is the settings of an experiment, with the code that carries it out in a run folder."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from pydantic import Field

from evorobo.errors import InputError
from evorobo.jobs.experiment_file import UNSTORABLE, Values
from evorobo.jobs.results import Result
from evorobo.settings import Count, Settings
from evorobo.store import Files, RunFolder, Summary

if TYPE_CHECKING:
    from evorobo.jobs.runner import Runner


class Replicate(NamedTuple):
    """One run within a study."""

    seed: int
    variant: str
    place: str  # Its folder, within the study's.
    job: Job
    after: str | None = None  # The place of the run that it takes as its input.


class Job(Settings):
    result: ClassVar[type[Result]] = Result
    input_key: ClassVar[str] = ""  # The setting that can name an earlier run.

    kind: str
    seed: int = Field(0, ge=0, lt=2**62)
    seeds: Count = Field(1, ge=1, le=1000)  # More than one repeats the job with the seeds that follow.

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        """Checks all input. Returns the job with its defaults spelt out, and copies of the files that it then names."""
        return self, {}

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        """Does whatever the folder shows to be still undone."""
        raise NotImplementedError

    @property
    def values(self) -> Values:
        try:
            return self.model_dump(mode="json", exclude_none=True)
        except ValueError as error:  # Only the options of a user's class can be of any type.
            raise InputError(f"{UNSTORABLE}: {error}") from None

    def replicates(self) -> list[Replicate]:
        """None, unless it is a study."""
        seeds = range(self.seed, self.seed + self.seeds) if self.seeds > 1 else ()
        return [Replicate(s, "", f"seed-{s}", self.model_copy(update={"seed": s, "seeds": 1})) for s in seeds]

    def factors(self) -> dict[str, list[str]]:
        """For each variant of a study, the choices that make it."""
        return {}

    def shown(self) -> tuple[str, ...]:
        """The keys of each replicate's summary that a study reports. By default, all."""
        return ()

    def goes_on_from(self, stored: Self) -> bool:
        """Whether it is the same experiment, or a study of it with more seeds."""
        has_more = self.seeds > stored.seeds > 1
        return self == stored.model_copy(update={"seeds": self.seeds} if has_more else {})
