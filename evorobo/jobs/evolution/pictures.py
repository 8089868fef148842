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


def draw(champion: Creature, lineage: Lineage, habitat: Habitat, folder: RunFolder, runner: Runner) -> None:
    def portrait(creature: Creature, title: str) -> Portrait:
        return Portrait(creature.learned.built(habitat.kit).robot, f"{title}: {creature.speed_m_s:.2f} m/s")

    with runner.progress("Drawing", 2) as advance:
        best = {cell: rows[0]["number"] for cell, rows in lineage.niches().items()}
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
