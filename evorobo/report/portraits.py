"""Still pictures of bodies, as they are built, side by side and all to one scale."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evorobo.physics import Rollout, rollout
from evorobo.physics.surface import starting_height
from evorobo.report.animation import Film
from evorobo.report.style import new_figure
from evorobo.report.walks import Walk
from evorobo.robot import Robot, World

WIDTH = 200


class Portrait(NamedTuple):
    robot: Robot
    caption: str


def _show(axes: Axes, portrait: Portrait, scale: float) -> None:
    robot = portrait.robot
    still = Rollout(np.zeros((1, 1, rollout.frame_size(robot, joints=True)), np.float32), len(robot.legs))
    still.position[..., 2], still.orientation[..., 3], still.angles[:] = starting_height(robot, World()), 1, robot.rest
    axes.imshow(Film(Walk("", robot, World(), still), WIDTH, scale).picture(0))
    axes.set_title(portrait.caption, fontsize=9, pad=2)


def _scale(portraits: Sequence[Portrait]) -> float:
    return 0.9 * float(np.quantile([portrait.robot.size for portrait in portraits], 0.8))


def gallery_figure(niches: Mapping[tuple[int, ...], Portrait], bins: int, names: Sequence[str]) -> Figure:
    """Rows and columns that are wholly empty are left out."""
    columns, rows = (sorted({cell[axis] for cell in niches}) for axis in range(2))
    figure = new_figure(0.8 + 1.75 * len(columns), 0.8 + 1.5 * len(rows))
    panels, scale = figure.subplots(len(rows), len(columns), squeeze=False)[::-1], _scale(list(niches.values()))
    for (y, x), axes in np.ndenumerate(panels):
        axes.set(xticks=[], yticks=[], frame_on=False)
        axes.set(
            xlabel="" if y else f"{columns[x] / (bins - 1):.2g}", ylabel="" if x else f"{rows[y] / (bins - 1):.2g}"
        )
        if (columns[x], rows[y]) in niches:
            _show(axes, niches[columns[x], rows[y]], scale)
    figure.supxlabel(names[0])
    figure.supylabel(names[1])
    return figure


def ancestry_figure(portraits: Sequence[Portrait]) -> Figure:
    figure = new_figure(1.85 * len(portraits), 1.65)
    for axes, portrait in zip(figure.subplots(1, len(portraits), squeeze=False)[0], portraits, strict=True):
        axes.set_axis_off()
        _show(axes, portrait, _scale(portraits))
    return figure
