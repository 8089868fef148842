"""A study's variants side by side."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from evorobo.report.conclusions import NO_INTERVAL
from evorobo.report.statistics import SEEDS_FOR_INTERVAL, median_interval
from evorobo.report.style import BLUE, GREY, SERIES_COLOURS, label, new_figure
from evorobo.robot import Array

MOST_PANELS, MOST_VARIANTS = 12, 200
OF_SEARCHES = " These count all candidates; the results count only what each search kept."
COLOURS, DASHES = SERIES_COLOURS, ("-", "--", ":", "-.")


def _panels(count: int, width: float, height: float, margin: float, sharey: bool = False) -> tuple[Figure, list[Axes]]:
    columns = min(count, 3)
    rows = math.ceil(count / columns)
    figure = new_figure(margin + width * columns, height * rows)
    panels = list(figure.subplots(rows, columns, squeeze=False, sharey=sharey).flat)
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def caption(medians: str, has_interval: Sequence[bool]) -> str:
    """It promises intervals only if some are drawn, and says why any is missing."""
    return medians + ", with its 95% interval" * any(has_interval) + "." + f" {NO_INTERVAL}" * (not all(has_interval))


def _points(rows: Sequence[Mapping[str, Any]], *keys: str) -> Array:
    """A row for each key. A missing value is NaN, which is not drawn."""
    return np.array([[row[key] for row in rows] for key in keys], float)


def medians_figure(samples: Mapping[str, Mapping[str, Mapping[int, float]]]) -> Figure | None:
    names = list(samples)[:MOST_PANELS]
    variants = list(dict.fromkeys(variant for name in names for variant in samples[name]))[:MOST_VARIANTS]
    if not names:
        return None
    figure, panels = _panels(len(names), 3.2, 1.1 + 0.32 * len(variants), 0.08 * max(map(len, variants)), sharey=True)
    for axes, name in zip(panels, names, strict=True):
        for row, variant in enumerate(variants):
            if values := list(samples[name].get(variant, {}).values()):
                middle, low, high = _points([median_interval(values)], "median", "low", "high")[:, 0]
                axes.scatter(values, row + np.linspace(-0.2, 0.2, len(values)), 9, GREY, alpha=0.6, linewidths=0)
                axes.errorbar(middle, row, xerr=[[middle - low], [high - middle]], fmt="D", color=BLUE, markersize=5)
        axes.set(yticks=range(len(variants)), yticklabels=variants, ylim=(len(variants) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=4)
        label(axes, name, "")
        axes.xaxis.label.set_parse_math(False)
    has_interval = [len(seeds) >= SEEDS_FOR_INTERVAL for name in names for seeds in samples[name].values()]
    figure.suptitle(caption("Each seed, and the median", has_interval), fontsize=10, wrap=True)
    return figure


def bands_caption(rows: Sequence[Mapping[str, Any]], of_searches: bool) -> str:
    has_interval = [row["low"] is not None for row in rows]
    return caption("Each line is the median over the seeds", has_interval) + OF_SEARCHES * of_searches


def bands_figure(rows: Sequence[Mapping[str, Any]], of_searches: bool = False) -> Figure | None:
    curves: dict[str, dict[str, list[Mapping[str, Any]]]] = {}
    for row in rows:
        curves.setdefault(row["figure"], {}).setdefault(row["variant"], []).append(row)
    if not curves:
        return None
    variants = list(dict.fromkeys(row["variant"] for row in rows))[: len(COLOURS) * len(DASHES)]
    figure, panels = _panels(len(curves), 3.8, 3.3, 0.6 + 0.08 * max(map(len, variants)))
    lines = {}
    for axes, (name, by_variant) in zip(panels, curves.items(), strict=True):
        for n, variant in enumerate(variants):
            if variant in by_variant:
                spent, middle, low, high = _points(by_variant[variant], "evaluations", "median", "low", "high")
                colour = COLOURS[n % len(COLOURS)]
                (lines[variant],) = axes.plot(spent, middle, DASHES[n // len(COLOURS)], color=colour)
                axes.fill_between(spent, low, high, color=colour, alpha=0.2, linewidth=0)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        label(axes, "Evaluations", name)
    if any(variants):
        figure.legend(list(lines.values()), list(lines), loc="outside right center", frameon=False)
    figure.suptitle(bands_caption(rows, of_searches), fontsize=10, wrap=True)
    return figure
