"""Where a search went, and what it kept, in its first two descriptors."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray

from evorobo.report.style import RED, label, new_figure
from evorobo.robot import Array
from evorobo.search import Elites


def visits_figure(visits: NDArray[np.integer], elites: Elites, labels: Sequence[str], walls: Array | None) -> Figure:
    figure, second = new_figure(10, 4.4), min(1, len(labels) - 1)
    tried, kept = figure.subplots(1, 2)
    counts = np.where(visits, visits, np.nan)
    image = tried.imshow(
        counts, origin="lower", extent=(0, 1, 0, 1), norm=LogNorm(0.3, max(visits.max(), 2)), cmap="Blues"
    )
    figure.colorbar(image, label="Candidates")
    tried.set_title(f"All {visits.sum():,} candidates")
    if len(elites.fitness):
        x, y = elites.descriptors[::-1, [0, second]].T
        figure.colorbar(kept.scatter(x, y, 8, elites.fitness[::-1], linewidths=0), label="Fitness")
        kept.scatter(x[-1], y[-1], 120, RED, marker="*", clip_on=False)
    kept.set(title=f"The {len(elites.fitness):,} kept; a star is the best", xlim=(0, 1), ylim=(0, 1), aspect="equal")
    for axes in tried, kept:
        label(axes, labels[0].capitalize(), labels[second].capitalize())
        if walls is not None:
            axes.plot(walls[:, ::2].T, walls[:, 1::2].T, color="black", linewidth=1.5)
    return figure
