"""A recovery on a page: the robots side by side, and what was tried and believed at each trial."""

from functools import partial

import numpy as np

from evorobo.adapt import Measurement, Model, Trials
from evorobo.adapt.trials import Trial
from evorobo.jobs.page.repertoire import distance_range, gait_map
from evorobo.jobs.page.studio import Studio
from evorobo.jobs.recovery.job import BELIEFS, TRIED, RecoveryJob
from evorobo.jobs.recovery.simulated import SimulatedRobot
from evorobo.jobs.results import TRIALS, RecoveryResult
from evorobo.jobs.stored_repertoire import StoredRepertoire
from evorobo.physics import LaneEngine
from evorobo.report import blocks, conclusions
from evorobo.report.reel import Data, packed
from evorobo.report.walks import Walk
from evorobo.robot import Array, damaged
from evorobo.robot.reality import Reality
from evorobo.search import Genomes, Scores
from evorobo.store import RunFolder, Summary
from evorobo.store.gaits import read_gaits

FIGURES = "method", "trials", "intact_m_s", "before_m_s", "after_m_s", "trial_seconds", "computing_seconds"
ON_THE_MODEL = "The trials were on a real robot. Here their gaits play on its intact model."
MAPS = {
    "ite": "The map is what the Gaussian process expects of each gait.",
    "diagnosis": "The map is each gait's distance on the robot that the diagnosis describes, or 0 if it would fall.",
    "stored": "This method learns no map, so the map shows the stored distances.",
}


def recovery_page(folder: RunFolder, job: RecoveryJob, studio: Studio) -> tuple[str, list[Data]]:
    result, stored = RecoveryResult(folder.path), StoredRepertoire.open(folder.path)
    model, rows = stored.model(studio.runner.workers), folder.read_table(TRIALS)
    tried = dict(list(_tried(folder, rows, model).items())[: studio.motions])
    last = partial(_trial, job, model, "Chosen gait", result.genome)
    walks = studio.record(
        [last if job.is_real else partial(job.walks, model, result.genome, model.episode)]
        + [partial(_trial, job, model, f"Trial {n}", genome) for n, genome in tried.items()]
    )
    motions = list(map(studio.reel.add, walks))
    compared = len(motions) - len(tried)
    played, beliefs = dict(zip(tried, motions[compared:], strict=True)), _beliefs(folder, result.summary)
    source, maps = _maps(job, result.summary["method"], model, rows, beliefs)
    worded = {n: belief | {"diagnosis": list(map(_in_words, belief["diagnosis"]))} for n, belief in beliefs.items()}
    trials = {
        "type": "trials",
        "title": "Trial by trial",
        "note": MAPS[source],
        "map": gait_map(stored),
        "range": distance_range(stored),
        "maps": packed(np.column_stack([model.elites.fitness, *maps.values()])),
        "mapsFrom": [0, *maps],
        "trials": [row | {"motion": played.get(n), "belief": worded.get(n)} for n, row in enumerate(rows, 1)],
    }
    shown = {"type": "walks", "title": "The result", "note": ON_THE_MODEL * job.is_real, "motions": motions[:compared]}
    reality = "a real robot" if job.is_real else "a reality unlike its model"
    subject = f"recovery with {conclusions.damage_in_words(job.damage)}" if job.damage else f"adaptation to {reality}"
    found = blocks.conclusion(conclusions.recovery(result.summary))
    return f"{model.robot.name}: {subject}", [found, blocks.facts(result.summary, *FIGURES), shown, trials]


def _in_words(verdict: Summary) -> Summary:
    return verdict | {"damage": conclusions.damage_in_words(verdict["damage"].split())}


def _trial(job: RecoveryJob, model: Model, title: str, genome: Genomes) -> list[Walk]:
    robot = SimulatedRobot(model.robot, model.world) if job.is_real else job.simulated(model)
    return [robot.walk(title + ", on the model" * job.is_real, genome, model.episode)]


def _tried(folder: RunFolder, rows: list[Summary], model: Model) -> dict[int, Genomes]:
    """By trial. A run that kept no list of them has only those that are in its repertoire."""
    if folder.has(TRIED):
        return dict(enumerate(read_gaits(folder.path / TRIED, model.gait.genes), 1))
    return {n: model.elites.genomes[row["gait"]] for n, row in enumerate(rows, 1) if row["gait"] is not None}


def _beliefs(folder: RunFolder, summary: Summary) -> dict[int, Summary]:
    if folder.has(BELIEFS):
        return {int(trial): belief for trial, belief in folder.read_json(BELIEFS).items()}
    last: Summary = {key: summary[key] for key in ("diagnosis", "believed_reality") if key in summary}
    return {summary["trials"]: last} if last else {}


def _maps(
    job: RecoveryJob, method: str, model: Model, rows: list[Summary], beliefs: dict[int, Summary]
) -> tuple[str, dict[int, Array]]:
    """Where they come from, and the distance expected of each gait, by the trial after which it held."""
    if method == "ite":
        return "ite", {n: _posterior(job, model, rows[:n]) for n in range(1, len(rows) + 1)}
    maps, earlier = {}, None
    for n, belief in beliefs.items():
        suspect = belief["diagnosis"][0]["damage"], belief["believed_reality"]
        if suspect != earlier:
            maps[n], earlier = _on_suspect(model, *suspect), suspect
    return "diagnosis" if maps else "stored", maps


def _posterior(job: RecoveryJob, model: Model, rows: list[Summary]) -> Array:
    elites, gaits, trials = model.elites, [row["gait"] for row in rows], Trials(lambda _: None, 0)
    trials.done = [Trial(elites.genomes[row["gait"]], Measurement(row["measured_m"])) for row in rows]
    return job.ite.expected(elites, Scores(elites.fitness[gaits], elites.descriptors[gaits]), trials)[0]


def _on_suspect(model: Model, damage: str, traits: Summary) -> Array:
    reality, faults = Reality.parse(traits), [fault for fault in damage.split() if fault != "none"]
    engine = LaneEngine(damaged(reality.robot(model.robot), faults), reality.world(model.world))
    genomes = model.elites.genomes
    return model.task(engine, (), whole=not faults).evaluate(genomes, np.zeros(len(genomes), int)).fitness
