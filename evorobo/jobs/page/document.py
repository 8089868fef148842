"""A report on runs of any kind."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pydantic import Field

from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.demo import DemoJob
from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.kinds import finished
from evorobo.jobs.page.evolution import evolution_page
from evorobo.jobs.page.provenance import provenance, public_name
from evorobo.jobs.page.recovery import recovery_page
from evorobo.jobs.page.repertoire import gaits, repertoire_page
from evorobo.jobs.page.search import search_page
from evorobo.jobs.page.studio import Studio
from evorobo.jobs.page.study import study_page
from evorobo.jobs.recovery.job import RecoveryJob
from evorobo.jobs.recovery.navigation import NavigationJob
from evorobo.jobs.repertoire import RepertoireJob
from evorobo.jobs.results import Report
from evorobo.jobs.runner import Runner
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.stored_repertoire import INNER, StoredRepertoire
from evorobo.jobs.workers import Processes
from evorobo.physics import Reference
from evorobo.report import blocks
from evorobo.report.page import page
from evorobo.report.reel import Data
from evorobo.settings import Settings
from evorobo.store import SUMMARY, RunFolder

Runs = Sequence[tuple[RunFolder, Job]]
TITLES = {
    "survey": "Methods of recovery, side by side",
    "agreement": "How well the lane engine agrees with PyBullet",
    "rivals": "Our algorithms against other libraries'",
}


class Document(Settings):
    motions: int = Field(200, ge=1, le=2000)

    def write(self, runs: Runs, out: Path | None, runner: Runner) -> Report:
        if not runs:
            raise InputError("a report needs at least one run")
        out = runs[0][0].new_file(out, "report", ".html")
        RunFolder(out.parent).write(out.name, self.html(runs, runner))
        return Report(out)

    def html(self, runs: Runs, runner: Runner) -> bytes:
        with closing(Processes(runner.workers)) as team:
            studio = Studio(runner, team, self.motions)
            return page([_run(folder, job, studio) for folder, job in runs], studio.reel, Reference.title)


def _run(folder: RunFolder, job: Job, studio: Studio) -> Data:
    name = public_name(folder.path)
    try:
        title, shown = _page(folder, job, name, studio)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"a table or the summary of {folder.path} is damaged: {error!r}") from error
    return {"name": name.as_posix(), "title": title, "blocks": [*shown, provenance(folder.path, name)]}


def _page(folder: RunFolder, job: Job, name: Path, studio: Studio) -> tuple[str, list[Data]]:
    match job:
        case _ if job.replicates():
            return study_page(folder, job, name)
        case RepertoireJob():
            return repertoire_page(folder, name, studio)
        case RecoveryJob():
            return recovery_page(folder, job, studio)
        case EvolutionJob():
            return evolution_page(folder, job, name, studio)
        case SearchJob():
            return search_page(folder, job, name, studio)
        case DemoJob():
            title, recovery = _page(*finished(folder.path / "recovery"), name / "recovery", studio)
            heading, (figures, *rest) = _page(*finished(folder.path / INNER), name / INNER, studio)
            return title, [*recovery, figures | {"title": heading}, *rest]
        case NavigationJob():
            return _navigation(folder, name, studio)
    summary = folder.read_json(SUMMARY)
    return TITLES[job.kind], [blocks.facts(summary), *blocks.tables(summary)]


def _navigation(folder: RunFolder, name: Path, studio: Studio) -> tuple[str, list[Data]]:
    stored = StoredRepertoire.open(folder.path)
    return f"{stored.robot.name}: finding its way to a goal", [
        *blocks.tables(folder.read_json(SUMMARY)),
        *blocks.pictures(folder.path, {"paths": "Paths"}),
        gaits(stored, name, studio) | {"title": "The gaits that it chose from, on the intact robot"},
        blocks.table("Journeys", folder.read_table("journeys.csv")),
    ]
