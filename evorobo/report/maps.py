"""A grid of any number of dimensions, drawn as grids within grids."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from evorobo.report.style import SCALE, new_figure
from evorobo.robot import Array
from evorobo.search import Elites, Grid
from evorobo.search.base import Indices


def pixels(grid: Grid, coordinates: Indices) -> Indices:
    """Each cell's x and y. Even dimensions run along x and odd ones along y, the first outermost."""
    places = np.zeros((2, len(coordinates)), int)
    for axis in range(2):
        stride = 1
        for level, column in enumerate(coordinates.T[axis::2][::-1]):
            places[axis] += stride * column
            stride = stride * grid.bins + 1 + level  # The extra pixels are the gap between blocks.
    return places


def draw_map(axes: Axes, grid: Grid, descriptors: Array, values: Array, top: float) -> AxesImage:
    """Empty cells are light grey."""
    every_cell = np.indices((grid.bins,) * grid.dimensions).reshape(grid.dimensions, -1).T
    x, y = pixels(grid, every_cell)
    empty, filled = np.full((2, y.max() + 1, x.max() + 1), np.nan)
    empty[y, x] = 0.15
    x, y = pixels(grid, grid.coordinates(descriptors))
    filled[y, x] = values
    axes.imshow(empty, origin="lower", cmap="Greys", vmin=0, vmax=1, interpolation="nearest")
    axes.set(xticks=[], yticks=[], frame_on=False)
    return axes.imshow(filled, origin="lower", cmap=SCALE, vmin=0, vmax=max(top, 1e-3), interpolation="nearest")


def map_figure(grid: Grid, elites: Elites, names: Sequence[str]) -> Figure:
    figure = new_figure(8, 7.2)
    axes = figure.subplots()
    image = draw_map(axes, grid, elites.descriptors, elites.fitness, elites.fitness.max(initial=0))
    figure.colorbar(image, label="Distance (m)", shrink=0.8)
    axes.set_title(f"{len(elites.fitness):,} gaits in {grid.size:,} cells")
    for axis, (name, ticks) in zip((axes.xaxis, axes.yaxis), map_axes(grid, names), strict=False):
        axis.set_ticks(list(ticks), list(ticks.values()))
        axis.set_label_text(name, wrap=True)
    return figure


def map_axes(grid: Grid, names: Sequence[str]) -> list[tuple[str, dict[int, str]]]:
    """The label of x and, with two dimensions or more, of y; and the outermost dimension's ticks by pixel."""
    steps, axes = np.linspace(0, grid.bins - 1, min(grid.bins, 5)).round().astype(int), []
    for n in range(min(grid.dimensions, 2)):
        middles = np.full((len(steps), grid.dimensions), (grid.bins - 1) // 2)
        middles[:, n] = steps
        ticks = zip(pixels(grid, middles)[n].tolist(), steps / (grid.bins - 1), strict=True)
        inner = "".join(f"; within that, {name.removeprefix('share of time with ')}" for name in names[n + 2 :: 2])
        axes.append((f"{names[n].capitalize()}{inner}", {pixel: f"{value:.2g}" for pixel, value in ticks}))
    return axes
