"""Foot-fall diagrams: a bar while a foot is on the ground."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from evorobo.report.style import GREY, label, limb_colour, new_figure
from evorobo.tasks.walk import Walk


def footfall_figure(walks: Sequence[Walk]) -> Figure:
    legs = len(walks[0].robot.legs)
    figure = new_figure(8, 0.4 + len(walks) * (0.7 + 0.22 * legs))
    panels = figure.subplots(len(walks), sharex=True, squeeze=False)[:, 0]
    for axes, walk in zip(panels, walks, strict=True):
        for leg, edges in enumerate(walk.footfalls()):
            axes.broken_barh([(start, end - start) for start, end in edges], (leg - 0.4, 0.8), color=limb_colour(leg))
            if walk.robot.links[walk.robot.legs[leg].foot].lost:
                axes.text(walk.rollout.seconds / 2, leg, "lost", color=GREY, ha="center", va="center")
        axes.set(yticks=range(legs), ylim=(legs - 0.5, -0.5), xlim=(0, walk.rollout.seconds))
        axes.set_title(walk.caption, loc="left", fontsize=10, parse_math=False)
        label(axes, "Time (s); a bar while the foot is on the ground" if axes is panels[-1] else "", "Leg")
    return figure
