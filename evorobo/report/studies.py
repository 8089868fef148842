"""A study's variants side by side."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from evorobo.report.statistics import median_interval
from evorobo.report.style import BLUE, GREY, SERIES_COLOURS, label, new_figure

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


def medians_figure(samples: Mapping[str, Mapping[str, Mapping[int, float]]]) -> Figure | None:
    names = list(samples)[:MOST_PANELS]
    variants = list(dict.fromkeys(variant for name in names for variant in samples[name]))[:MOST_VARIANTS]
    if not names:
        return None
    figure, panels = _panels(len(names), 3.2, 1.1 + 0.32 * len(variants), 0.08 * max(map(len, variants)), sharey=True)
    for axes, name in zip(panels, names, strict=True):
        for row, variant in enumerate(variants):
            if values := list(samples[name].get(variant, {}).values()):
                middle, low, high = median_interval(values).values()
                axes.scatter(values, row + np.linspace(-0.2, 0.2, len(values)), 9, GREY, alpha=0.6, linewidths=0)
                axes.errorbar(middle, row, xerr=[[middle - low], [high - middle]], fmt="D", color=BLUE, markersize=5)
        axes.set(yticks=range(len(variants)), yticklabels=variants, ylim=(len(variants) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=4)
        label(axes, name, "")
        axes.xaxis.label.set_parse_math(False)
    figure.suptitle("Each seed, and the median with its 95% interval", fontsize=10)
    return figure


def bands_figure(rows: Sequence[Mapping[str, Any]], of_searches: bool = False) -> Figure | None:
    curves: dict[str, dict[str, list[list[float]]]] = {}
    for row in rows:
        point = [row[key] for key in ("evaluations", "median", "low", "high")]
        curves.setdefault(row["figure"], {}).setdefault(row["variant"], []).append(point)
    if not curves:
        return None
    variants = list(dict.fromkeys(row["variant"] for row in rows))[: len(COLOURS) * len(DASHES)]
    figure, panels = _panels(len(curves), 3.8, 3.3, 0.6 + 0.08 * max(map(len, variants)))
    lines = {}
    for axes, (name, by_variant) in zip(panels, curves.items(), strict=True):
        for n, variant in enumerate(variants):
            if variant in by_variant:
                (spent, middle, low, high), colour = np.transpose(by_variant[variant]), COLOURS[n % len(COLOURS)]
                (lines[variant],) = axes.plot(spent, middle, DASHES[n // len(COLOURS)], color=colour)
                axes.fill_between(spent, low, high, color=colour, alpha=0.2, linewidth=0)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        label(axes, "Evaluations", name)
    if any(variants):
        figure.legend(list(lines.values()), list(lines), loc="outside right center", frameon=False)
    figure.suptitle("Medians over seeds, with 95% intervals." + OF_SEARCHES * of_searches, fontsize=10)
    return figure
