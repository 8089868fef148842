"""A report on runs of any kind."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from evorobo.errors import InputError
from evorobo.pages.provenance import provenance, public_name
from evorobo.pages.study import study_page
from evorobo.physics import reference_engine
from evorobo.report.motions import Data
from evorobo.report.page import page
from evorobo.runs.job import Job
from evorobo.runs.recorder import Recorder
from evorobo.runs.results import Report
from evorobo.runs.runner import Runner
from evorobo.settings import Settings
from evorobo.store import RunFolder

Runs = Sequence[tuple[RunFolder, Job]]


class Document(Settings):
    motions: int = Field(200, ge=1, le=2000)

    def write(self, runs: Runs, out: Path | None, runner: Runner) -> Report:
        if not runs:
            raise InputError("a report needs at least one run")
        out = runs[0][0].new_file(out, "report", ".html")
        RunFolder(out.parent).write(out.name, self.html(runs, runner))
        return Report(out)

    def html(self, runs: Runs, runner: Runner) -> bytes:
        recorder = Recorder(replace(runner, scheduler=None), self.motions)
        with recorder.runner.executor():
            return page(
                [_run(folder, job, recorder) for folder, job in runs], recorder.motions, reference_engine().title
            )


def _run(folder: RunFolder, job: Job, recorder: Recorder) -> Data:
    name = public_name(folder.path)
    try:
        title, shown = study_page(folder, job, name) if job.replicates() else job.page(folder, name, recorder)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"a table or the summary of {folder.path} is damaged: {error!r}") from error
    return {"name": name.as_posix(), "title": title, "blocks": [*shown, provenance(folder.path, name)]}
