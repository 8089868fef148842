import io
import math

import numpy as np
import pytest
from builders import hold, loose
from PIL import Image

from evorobo.physics import LaneEngine
from evorobo.report.animation import LENS, TO_EYE, Film, gif
from evorobo.report.maps import pixels
from evorobo.robot import Rough, Sphere, Steps, Water, World
from evorobo.search import Grid
from evorobo.tasks.walk import Walk


@pytest.mark.parametrize("grid", [Grid(6, 5), Grid(1, 21), Grid(3, 4)])
def test_every_cell_has_a_pixel_of_its_own(grid):
    cells = np.indices((grid.bins,) * grid.dimensions).reshape(grid.dimensions, -1).T
    assert np.unique(pixels(grid, cells), axis=1).shape[1] == grid.size


def test_a_ball_is_drawn_at_its_true_size():
    ball = loose(Sphere(0.1))
    picture = np.array(Film(Walk("", ball, World(), hold(LaneEngine(ball), 0.1)), 200).picture(0), int)
    radius = 100 * math.tan(math.asin(0.1 / (ball.size * np.linalg.norm(TO_EYE)))) / LENS
    assert (picture[..., 2] > picture[..., 0]).sum() == pytest.approx(math.pi * radius**2, rel=0.05)


@pytest.mark.parametrize("terrain", [Rough(), Steps(start=0.1), Water()], ids=lambda terrain: terrain.kind)
def test_an_animation_moves_in_real_time(hexapod, terrain):
    world = World(terrain=terrain)
    walk = Walk("Crouching", hexapod, world, hold(LaneEngine(hexapod, world), 0.15, np.full(18, -0.7)))
    film = Image.open(io.BytesIO(gif([walk, walk], workers=1, width=80)))
    assert (film.size, film.n_frames, film.info["duration"]) == ((162, 60), 4, 50)
