"""The one look of all figures."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#777777",
)
LIMB_COLOURS = RED, ORANGE, GREEN, SKY, BLUE, PURPLE


def limb_colour(number: int) -> str:
    return LIMB_COLOURS[number % len(LIMB_COLOURS)]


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
    figure.savefig(buffer, format="png")
    return buffer.getvalue()
