"""An evolution on a page: the best body of each niche, their family tree, and the champion's line."""

from itertools import chain
from pathlib import Path

from evorobo.jobs.evolution.job import EvolutionJob
from evorobo.jobs.evolution.pictures import confirmed_speeds, gallery
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.page.provenance import command
from evorobo.jobs.page.studio import Studio, takes
from evorobo.jobs.results import METRICS
from evorobo.report import blocks, conclusions
from evorobo.report.curves import EVOLUTION
from evorobo.report.diagrams import family_tree, networks
from evorobo.report.reel import Data
from evorobo.report.walks import standing
from evorobo.store import RunFolder
from evorobo.store.creatures import Creature

ANCESTORS = 12
SPEEDS = (
    "The speeds are the champion's. Confirmed and sustained are medians over slightly different worlds; "
    "the motions below are in the search's own."
)
FIGURES = "best_m_s", "confirmed_m_s", "sustained_m_s", "fitness", "bodies", "evaluations", "search_seconds"


def evolution_page(folder: RunFolder, job: EvolutionJob, name: Path, studio: Studio) -> tuple[str, list[Data]]:
    result, lineage = EvolutionResult(folder.path), job.lineage(folder)
    champion, book = result.champion.number, result.creatures
    niches = gallery(lineage, champion)
    ancestors = [creature.number for creature in lineage.milestones(champion, ANCESTORS)]
    shown = [book[number] for number in dict.fromkeys([champion, *niches.values(), *ancestors])]
    measures = {row["number"]: row for row in lineage.measures}
    rows = family_tree({number: row["parent"] for number, row in measures.items()}, [each.number for each in shown])
    details = _creatures(shown, confirmed_speeds(folder), job, studio)
    creatures = {
        "type": "creatures",
        "champion": champion,
        "creatures": details,
        "niches": [[*cell, number] for cell, number in niches.items()],
        "traits": list(map(blocks.label, job.descriptors)),
        "bins": job.bins,
        "ancestors": ancestors,
        "tree": [
            {"row": row} | {key: measures[number][key] for key in ("number", "parent", "generation", "fitness")}
            for number, row in rows.items()
        ],
        "replay": command("replay", name),
    }
    title = f"Evolved {job.body} bodies with {job.brain} brains"
    curves = blocks.progress(folder.read_table(METRICS), EVOLUTION)
    listed = {number: details[number]["speed"] or 0.0 for number in niches.values()}
    seconds = max(job.finals.seconds, job.episode.seconds)
    why = blocks.conclusion(conclusions.champion(champion, folder.read_table("finals.csv"), listed, seconds))
    return title, [why, blocks.facts(result.summary, *FIGURES), blocks.note(SPEEDS), creatures, *curves]


def _creatures(
    shown: list[Creature], confirmed: dict[int, float], job: EvolutionJob, studio: Studio
) -> dict[int, Data]:
    """Beyond the motions allowed, a creature only stands. A recording confirms a speed, as the finals do."""
    built = [creature.learned.built(job.kit) for creature in shown]
    moving = [takes(robot, job.world, brain, genes[None], job.episode)[0] for robot, brain, genes in built]
    walks = chain(studio.record(moving[: studio.motions]), (standing(each.robot) for each in built[studio.motions :]))
    motions, confirmed = [], dict(confirmed)
    for n, (creature, recorded) in enumerate(zip(shown, walks, strict=True)):
        walk = recorded._replace(title=f"No. {creature.number}", in_any_direction=job.fitness != "forward")
        motions.append(studio.reel.add(walk))
        if n < studio.motions:
            confirmed[creature.number] = walk.speed
    return {
        creature.number: {
            "motion": motion,
            "generation": creature.generation,
            "fitness": creature.fitness,
            "speed": confirmed.get(creature.number, creature.speed_m_s),
            "isConfirmed": creature.number in confirmed,
            "joints": len(made.robot.joints),
            "mass": made.robot.mass,
            "networks": networks(creature.learned, made),
        }
        for creature, made, motion in zip(shown, built, motions, strict=True)
    }
