"""A repertoire on a page: its map, with gaits to play."""

from functools import partial
from pathlib import Path

import numpy as np

from evorobo.brains import PeriodicGait
from evorobo.jobs.imported import ImportJob
from evorobo.jobs.page.provenance import command
from evorobo.jobs.page.studio import Studio, takes
from evorobo.jobs.results import METRICS
from evorobo.jobs.stored_repertoire import StoredRepertoire
from evorobo.report import blocks
from evorobo.report.curves import REPERTOIRE
from evorobo.report.reel import Data, packed
from evorobo.report.selection import sparing, to_record
from evorobo.store import RunFolder
from evorobo.tasks.locomotion import judge

FIGURES = (
    "cells",
    "best_m",
    "confirmed_best_m",
    "median_m",
    "kept",
    "in_cell",
    "qd_score",
    "evaluations",
    "search_seconds",
)


def repertoire_page(folder: RunFolder, name: Path, studio: Studio) -> tuple[str, list[Data]]:
    stored = StoredRepertoire(folder.path)
    title = f"{stored.robot.name}: a repertoire of {len(stored.genomes):,} gaits"
    if not len(stored.genomes):
        return title, [blocks.note("It is empty, as every episode was void.")]
    curves = blocks.progress(folder.read_table(METRICS), REPERTOIRE)
    return title, [blocks.facts(stored.summary, *FIGURES), gaits(stored, name, studio), *curves, *_confirmation(stored)]


def gait_map(stored: StoredRepertoire) -> Data:
    job, robot = stored.job, stored.robot
    return blocks.cell_map(job.grid(robot), stored.descriptors, job.descriptor_names(robot))


def distance_range(stored: StoredRepertoire) -> tuple[float, float]:
    """Of the map's colours, as in its figure."""
    return 0.0, max(float(stored.distances[0]), 1e-3)


def gaits(stored: StoredRepertoire, name: Path, studio: Studio) -> Data:
    job, robot, cells = stored.job, stored.robot, gait_map(stored)
    spares = sparing(stored.descriptors) if job.descriptor == "duty" else []
    chosen = to_record(np.c_[cells["x"], cells["y"]], studio.motions, spares)
    moving = takes(robot, job.world, PeriodicGait(robot), stored.genomes[chosen], job.episode)
    score = partial(judge, measure=job.measures(robot)[0], robot=robot, strict=bool(job.strict))
    played = studio.gaits(chosen, moving, job.descriptor == "position", score)
    return {
        "type": "elites",
        "title": "The map of gaits",
        "noun": "Gait",
        "map": cells,
        "range": distance_range(stored),
        "measure": "Stored distance (m)",
        "searched": "Imported (m)" if isinstance(job, ImportJob) and job.distances == "stored" else "Searched (m)",
        "confirmedAs": "Confirmed (m)",
        "confirmed": stored.confirmed | played["confirmed"],
        "fitness": stored.distances.astype(float).round(4),
        "descriptors": packed(stored.descriptors),
        "descriptorNames": job.descriptor_names(robot),
        "recorded": played["recorded"],
        "spares": spares,
        "replay": command("replay", name),
    }


def _confirmation(stored: StoredRepertoire) -> list[Data]:
    samples: dict[str, list[list[float]]] = {}
    for sample, _, searched, real in stored.replayed:
        samples.setdefault(sample, []).append([searched, real])
    series = [
        {"name": f"{len(pairs)} {sample} gaits", "x": x, "y": y, "dots": True}
        for sample, pairs in samples.items()
        for x, y in [zip(*pairs, strict=True)]
    ]
    chart = {"x": "Stored distance (m)", "y": "Confirmed distance (m)", "series": series, "diagonal": True}
    engine = stored.summary.get("confirmed_by", "bullet").replace("bullet", "PyBullet")
    note = f"As the run replayed them in {engine}. A gait on the line keeps all its distance; a void one counts as 0."
    return [blocks.charts("Confirmation", [chart], note)] if series else []
