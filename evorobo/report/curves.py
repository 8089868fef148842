"""How a search went, and whether PyBullet agrees with its result."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from evorobo.report.style import BLUE, GREY, ORANGE, label, new_figure
from evorobo.robot import Array


def progress_figure(metrics: Mapping[str, Array]) -> Figure:
    figure = new_figure(11, 3.3)
    cells, distances, score = panels = figure.subplots(1, 3)
    spent, marker = metrics["evaluations"], "o" if len(metrics["evaluations"]) < 20 else ""
    cells.plot(spent, metrics["cells"], color=BLUE, marker=marker)
    distances.plot(spent, metrics["best_m"], color=ORANGE, marker=marker, label="best")
    distances.plot(spent, metrics["median_m"], color=BLUE, marker=marker, label="median")
    distances.legend(frameon=False)
    score.plot(spent, metrics["qd_score"], color=BLUE, marker=marker)
    for axes, name in zip(panels, ("Cells filled", "Distance (m)", "QD score (m)"), strict=True):
        label(axes, "Evaluations", name)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    return figure


def confirmation_figure(samples: Mapping[str, tuple[Array, Array]]) -> Figure:
    """For each sample of gaits, its stored distances and PyBullet's."""
    figure = new_figure(4.8, 4.5)
    axes = figure.subplots()
    axes.axline((0, 0), slope=1, color=GREY, linewidth=1)
    for (name, (stored, confirmed)), colour, marker in zip(samples.items(), (BLUE, ORANGE), "o^", strict=True):
        axes.scatter(stored, confirmed, 16, colour, marker=marker, label=f"{len(stored)} {name} gaits")
    label(axes, "Stored distance (m)", "Distance in PyBullet (m); 0 if void")
    axes.legend(frameon=False)
    return figure
