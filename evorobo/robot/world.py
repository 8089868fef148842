"""What surrounds a robot: gravity, friction, and the ground or water."""

import math
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from evorobo.robot.geometry import Array, Vector
from evorobo.settings import Settings

TILE = 64  # Rough ground repeats after this many cells.


class Flat(Settings):
    kind: Literal["flat"] = "flat"
    highest: ClassVar[float] = 0.0

    def height_at(self, x: Array, y: Array) -> Array:
        return np.zeros_like(x)


class Steps(Settings):
    """A staircase across the robot's way, rising with x and ending in a landing."""

    kind: Literal["steps"] = "steps"
    rise: float = Field(0.02, gt=0, le=1)
    run: float = Field(0.3, ge=0.02, le=100)
    start: float = 0.5
    count: int = Field(50, ge=1, le=500)

    @property
    def highest(self) -> float:
        return self.rise * self.count

    def height_at(self, x: Array, y: Array) -> Array:
        return np.asarray(self.rise * np.clip(np.floor((x - self.start) / self.run) + 1, 0, self.count))


class Rough(Settings):
    """Triangles over a square grid of random heights between zero and `height`."""

    kind: Literal["rough"] = "rough"
    height: float = Field(0.02, gt=0, le=1)
    spacing: float = Field(0.15, ge=0.02, le=100)
    seed: int = Field(0, ge=0)

    @property
    def highest(self) -> float:
        return self.height

    def grid(self) -> Array:
        """One tile's heights as [y, x]. The last row and column repeat the first."""
        heights = np.random.default_rng(self.seed).uniform(0, self.height, (TILE, TILE))
        return np.asarray(np.pad(heights, (0, 1), mode="wrap"))

    def height_at(self, x: Array, y: Array) -> Array:
        (column, u), (row, v) = np.divmod(x / self.spacing, 1), np.divmod(y / self.spacing, 1)
        grid, i, j = self.grid(), row.astype(int) % TILE, column.astype(int) % TILE
        lower = grid[i, j] * (1 - u - v) + grid[i, j + 1] * u + grid[i + 1, j] * v
        upper = grid[i + 1, j + 1] * (u + v - 1) + grid[i, j + 1] * (1 - v) + grid[i + 1, j] * (1 - u)
        return np.asarray(np.where(u + v < 1, lower, upper))


class Water(Settings):
    """Still water with its surface at z = 0, and no bottom."""

    kind: Literal["water"] = "water"
    highest: ClassVar[float] = -math.inf
    density: float = Field(1000.0, gt=0, le=20_000)
    drag: float = Field(1.0, ge=0, le=10)


Terrain = Flat | Steps | Rough | Water


class World(Settings):
    """Axes follow the ground: a slope tilts gravity, so distances are measured along the slope."""

    terrain: Annotated[Terrain, Field(discriminator="kind")] = Flat()
    friction: float = Field(1.0, ge=0, le=10)
    gravity: float = Field(9.81, ge=0, le=100)
    slope_degrees: float = Field(0.0, ge=-80, le=80)  # Positive is uphill along x.
    goal: tuple[float, float] = (100.0, 0.0)  # Where the goal sensor points.

    def with_grip(self, factor: float) -> Self:
        """With so many times the friction and, in water, the drag."""
        terrain = self.terrain
        if isinstance(terrain, Water):
            terrain = terrain.model_copy(update={"drag": terrain.drag * factor})
        return self.model_copy(update={"friction": self.friction * factor, "terrain": terrain})

    def reshuffled(self, seeds_on: int) -> Self:
        """With other bumps, if it has any."""
        if not isinstance(self.terrain, Rough):
            return self
        return self.model_copy(
            update={"terrain": self.terrain.model_copy(update={"seed": self.terrain.seed + seeds_on})}
        )

    @property
    def up(self) -> Vector:
        slope = math.radians(self.slope_degrees)
        return math.sin(slope), 0.0, math.cos(slope)

    @property
    def gravity_vector(self) -> Array:
        return np.array([-self.gravity * part for part in self.up])
