"""A recovery, trial by trial."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from evorobo.adapt import Trial
from evorobo.report.maps import draw_map, pixels
from evorobo.report.style import BLUE, GREY, ORANGE, RED, label, new_figure
from evorobo.search import Elites, Grid

MAPS = 4


def trials_figure(grid: Grid, elites: Elites, trials: Sequence[Trial], good_enough: float) -> Figure:
    figure = new_figure(12, 6.6)
    above, below = figure.subfigures(2, 1, squeeze=False)[:, 0]
    axes, numbers = above.subplots(), range(1, len(trials) + 1)
    stops = [good_enough * trial.beliefs.max() for trial in trials]
    axes.plot(numbers, stops, "_--", color=GREY, markersize=14, label="good enough to stop")
    axes.plot(numbers, [trial.expected for trial in trials], "^", color=ORANGE, label="expected")
    axes.plot(numbers, [trial.measured for trial in trials], "o", color=BLUE, label="measured")
    axes.set(xticks=numbers[:: len(trials) // 25 + 1], xlim=(0.5, len(trials) + 0.5))
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    label(axes, "Trial", "Distance (m)")

    shown = np.unique(np.linspace(0, len(trials), MAPS).round().astype(int))
    panels = below.subplots(1, len(shown))
    for panel, count in zip(panels, shown, strict=True):
        beliefs = trials[count - 1].beliefs if count else elites.fitness
        image = draw_map(panel, grid, elites.descriptors, beliefs, elites.fitness.max())
        tried = pixels(grid, grid.coordinates(elites.descriptors[[trial.gait for trial in trials[:count]]]))
        panel.scatter(*tried, 40, RED, edgecolors="white", clip_on=False)
        panel.set_title(f"After trial {count} (dots: tried)" if count else "Before any trial", fontsize=10)
    below.colorbar(image, ax=panels, label="Expected distance (m)", shrink=0.85)
    return figure
