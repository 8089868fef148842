"""The figures of an evolution."""

from evorobo.jobs.evolution.life import Habitat
from evorobo.jobs.evolution.lineage import Lineage
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.runner import Runner
from evorobo.physics import Reference
from evorobo.report.animation import gif
from evorobo.report.curves import evolution_figure
from evorobo.report.portraits import Portrait, ancestry_figure, gallery_figure
from evorobo.report.style import png
from evorobo.report.walks import creature_walk
from evorobo.store import RunFolder
from evorobo.store.creatures import Creature

ANCESTORS = 8


def gallery(lineage: Lineage, champion: int) -> dict[tuple[int, ...], int]:
    """The creature to show for each niche: the fittest in the search, or in its own niche the champion."""
    numbers = {cell: [row["number"] for row in rows] for cell, rows in lineage.niches().items()}
    return {cell: champion if champion in each else each[0] for cell, each in numbers.items()}


def confirmed_speeds(folder: RunFolder) -> dict[int, float]:
    """Of the finalists, in the search's own world."""
    return {row["creature"]: row["confirmed_m_s"] for row in folder.read_table("finals.csv") if row["world"] == 0}


def draw(champion: Creature, lineage: Lineage, habitat: Habitat, folder: RunFolder, runner: Runner) -> None:
    confirmed = confirmed_speeds(folder)

    def portrait(creature: Creature, title: str) -> Portrait:
        speed = confirmed.get(creature.number, creature.speed_m_s)
        source = "confirmed" if creature.number in confirmed else "searched"
        star = "★ " * (creature.number == champion.number)
        return Portrait(creature.learned.built(habitat.kit).robot, f"{star}{title}\n{speed:z.2f} m/s, {source}")

    with runner.progress("Drawing", 2) as advance:
        best = gallery(lineage, champion.number)
        niches = {cell: portrait(lineage.book[number], f"No. {number}") for cell, number in best.items()}
        folder.write("gallery.png", png(gallery_figure(niches, lineage.grid.bins, lineage.descriptors)))

        shown = lineage.milestones(champion.number, ANCESTORS)
        folder.write("ancestry.png", png(ancestry_figure([portrait(c, f"Generation {c.generation}") for c in shown])))
        folder.write("progress.png", png(evolution_figure(EvolutionResult(folder.path).metrics)))
        advance(1, "pictures")

        built = champion.learned.built(habitat.kit)
        walk = creature_walk(
            f"Champion, no. {champion.number}", Reference(built.robot, habitat.world), built, habitat.episode
        )
        folder.write("champion.gif", gif([walk], runner.workers, width=400))
        advance(2, "pictures")
