"""The one look of all figures, animations and pages."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from evorobo.robot import Array, Robot

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
GREY = "#777777"
LIMB_COLOURS = RED, ORANGE, GREEN, SKY, BLUE, PURPLE
SERIES_COLOURS = BLUE, ORANGE, GREEN, RED, PURPLE, SKY
TORSO_COLOUR, SCALE = "#8a94a0", "viridis"


def limb_colour(number: int) -> str:
    return LIMB_COLOURS[number % len(LIMB_COLOURS)]


def link_colours(robot: Robot) -> Array:
    """A colour for each limb, as in foot-fall diagrams. Every other link is paler, so that the joints show."""
    limbs = {link: limb_colour(limb) for limb in range(len(robot.tips)) for link in robot.limb_links(limb)}
    colours = np.array([to_rgb(limbs.get(i, TORSO_COLOUR)) for i in range(len(robot.links))])
    paler = np.array([len(robot.path(i)) % 2 for i in range(len(robot.links))]) * (np.arange(len(robot.links)) > 0)
    return np.asarray(colours + 0.35 * paler[:, None] * (1 - colours))


def new_figure(width: float, height: float) -> Figure:
    """Made without pyplot, so that it needs no display and leaves the user's own figures alone."""
    return Figure((width, height), dpi=120, layout="constrained")


def label(axes: Axes, x: str, y: str) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)


def pdf(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="pdf", metadata={"CreationDate": None})
    return buffer.getvalue()


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", bbox_inches="tight")  # Axes of equal scales can push a title over the edge.
    return buffer.getvalue()
