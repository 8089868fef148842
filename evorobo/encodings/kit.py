"""The modules that bodies are built from. Masses, servos and the two boxes default to those of Revolve's robots."""

from typing import Annotated

from pydantic import Field

from evorobo.robot.model import MAX_LINKS
from evorobo.settings import Settings

Length = Annotated[float, Field(ge=0.005, le=2)]
Mass = Annotated[float, Field(ge=0.001, le=1000)]


class Core(Settings):
    size: tuple[Length, Length, Length] = (0.089, 0.089, 0.06)
    mass: Mass = 0.25


class Brick(Settings):
    size: tuple[Length, Length, Length] = (0.063, 0.063, 0.06)  # The first is along the limb.
    mass: Mass = 0.03


class Hinge(Settings):
    """A stem from the parent to the pivot, which is in the middle, and a plate that turns about the stem's end."""

    length: Length = 0.075
    width: Length = 0.04
    mass: Mass = 0.089
    max_torque: float = Field(0.948, gt=0)
    max_speed: float = Field(6.34, gt=0, le=50)
    range_degrees: float = Field(60.0, ge=1, le=90)  # To each side.
    rotor_inertia: float = Field(0.002, ge=0)


class Kit(Settings):
    core: Core = Core()
    brick: Brick = Brick()
    hinge: Hinge = Hinge()
    max_modules: int = Field(20, ge=3, le=MAX_LINKS)  # Including the core.
