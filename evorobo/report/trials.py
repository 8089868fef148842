"""A recovery, trial by trial."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure, SubFigure

from evorobo.recovery import Findings, Trials
from evorobo.recovery.trials import among
from evorobo.report.conclusions import damage_in_words
from evorobo.report.maps import draw_map, pixels
from evorobo.report.style import BLUE, GREY, ORANGE, RED, label, new_figure
from evorobo.robot import Array
from evorobo.search import Elites, Grid


def trials_figure(grid: Grid, elites: Elites, trials: Trials, findings: Findings) -> Figure:
    """Below the trials come the map as it changed, or the diagnosis."""
    verdicts = (findings.summary or {}).get("diagnosis")
    heights = [3.3] + ([3.3] if findings.maps else [2.0] if verdicts else [])
    figure = new_figure(12 if findings.maps else 8, sum(heights))
    above, *below = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)[:, 0]
    axes, numbers = above.subplots(), range(1, len(trials.done) + 1)
    axes.plot(numbers, np.array(trials.expected, float), "^", color=ORANGE, label="expected")
    axes.plot(numbers, trials.distances, "o", color=BLUE, label="measured")
    axes.set(xticks=numbers[:: len(numbers) // 25 + 1], xlim=(0.5, len(numbers) + 0.5))
    axes.axhline(0, color=GREY, linewidth=0.5)
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    label(axes, "Trial", "Distance (m)")
    if findings.maps:
        shown = elites._replace(descriptors=elites.descriptors[:, : grid.dimensions])
        _draw_maps(below[0], grid, shown, trials, findings.maps)
    elif verdicts:
        _draw_verdicts(below[0], verdicts)
    return figure


def _draw_maps(figure: SubFigure, grid: Grid, elites: Elites, trials: Trials, maps: dict[int, Array]) -> None:
    panels = figure.subplots(1, len(maps))
    for panel, (count, expected) in zip(panels, maps.items(), strict=True):
        image = draw_map(panel, grid, elites.descriptors, expected, elites.fitness.max())
        tried = pixels(grid, grid.coordinates(elites.descriptors[among(elites.genomes, trials.genomes[:count])]))
        panel.scatter(*tried, 40, RED, edgecolors="white", clip_on=False)
        panel.set_title(f"After trial {count} (dots: tried)" if count else "Before any trial", fontsize=10)
    figure.colorbar(image, ax=panels, label="Expected distance (m)", shrink=0.85)


def _draw_verdicts(figure: SubFigure, verdicts: Sequence[dict[str, Any]]) -> None:
    axes = figure.subplots()
    verdicts = [row for row in verdicts if row["chance"] >= 0.005]
    bars = axes.barh(range(len(verdicts)), [row["chance"] for row in verdicts], color=BLUE)
    axes.set_yticks(range(len(verdicts)), [fill(damage_in_words(row["damage"].split()), 40) for row in verdicts])
    axes.bar_label(bars, fmt="{:.0%}", padding=3)
    axes.set(xlim=(0, 1.1), ylim=(len(verdicts) - 0.5, -0.5))
    label(axes, "Chance, among the kinds of damage that it knows", "Diagnosis")
