"""A search on a page: what it kept, by its first two descriptors, and a robot's gaits to play."""

from functools import partial
from pathlib import Path

from evorobo.jobs.experiment_file import is_label
from evorobo.jobs.page.provenance import command
from evorobo.jobs.page.studio import Studio, takes
from evorobo.jobs.results import METRICS, SearchResult
from evorobo.jobs.search.job import SearchJob
from evorobo.jobs.search.parts import settings_of
from evorobo.jobs.search.walking import WALKING
from evorobo.report import blocks
from evorobo.report.curves import SEARCH
from evorobo.report.reel import Data, packed
from evorobo.report.selection import sparing, to_record
from evorobo.robot import damaged, load_robot
from evorobo.search import Grid
from evorobo.store import RunFolder
from evorobo.tasks.catalogue import descriptors, fitnesses
from evorobo.tasks.classic import BENCHMARKS
from evorobo.tasks.locomotion import judge

BINS = 61
PICTURES = {"behaviours": "Where the search went", "front": "Fitness against cost"}


def search_page(folder: RunFolder, job: SearchJob, name: Path, studio: Studio) -> tuple[str, list[Data]]:
    result = SearchResult(folder.path)
    summary = result.summary
    kept = _elites(result, job, name, studio) if len(result.elites.fitness) else blocks.note("It kept nothing.")
    figures = blocks.facts({key: summary[key] for key in summary if key not in ("task", "algorithm")})
    curves = blocks.progress(folder.read_table(METRICS), SEARCH)
    return f"{summary['task']}: a search by {summary['algorithm']}", [
        figures,
        kept,
        *curves,
        *blocks.pictures(folder.path, PICTURES),
    ]


def _elites(result: SearchResult, job: SearchJob, name: Path, studio: Studio) -> Data:
    _, fitness, places = result.elites
    labels = _labels(job, places.shape[1])
    is_robot = job.task["kind"] in WALKING
    can_play = is_robot and not is_label((job.brain or {}).get("kind"))
    return {
        "type": "elites",
        "title": "What it kept",
        "note": "By its first two descriptors; a cell shows its fittest." * (len(labels) > 2)
        + " Its brain is its author's own code, which a report never runs." * (is_robot and not can_play),
        "noun": "Gait" if is_robot else "Elite",
        "map": blocks.cell_map(Grid(min(len(labels), 2), BINS), places, labels[:2]),
        "measure": "Fitness",
        "searched": "Searched fitness" if is_robot else "Fitness",
        "confirmedAs": "Confirmed fitness",
        "fitness": fitness,
        "descriptors": packed(places),
        "descriptorNames": labels,
    } | (_played(result, job, studio) | {"replay": command("replay", name)} if can_play else {})


def _labels(job: SearchJob, count: int) -> list[str]:
    """Descriptors of the user's own have only numbers."""
    kind, labels = job.task["kind"], [f"descriptor {n}" for n in range(count)]
    if kind in WALKING:
        task = settings_of("task", job.task, WALKING)
        named = descriptors(load_robot(task.robot), task.episode)
        return named[task.descriptor][1] if task.descriptor in named else labels
    return list(BENCHMARKS[kind].labels) if kind in BENCHMARKS else labels


def _played(result: SearchResult, job: SearchJob, studio: Studio) -> Data:
    walker, task, elites = job.walker_to_film(), settings_of("task", job.task, WALKING), result.elites
    spares = sparing(elites.descriptors) if task.descriptor == "duty" else []
    robot, chosen = damaged(walker.robot, task.damage), to_record(elites.descriptors[:, :2], studio.motions, spares)
    moving = takes(robot, task.world, walker.brain, elites.genomes[chosen], task.episode)
    measure = fitnesses(task.world).get(task.fitness)
    score = partial(judge, measure=measure, robot=robot, strict=task.strict) if measure else None
    return studio.gaits(chosen, moving, task.fitness not in ("distance", "forward"), score) | {"spares": spares}
