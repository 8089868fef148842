import io
import math

import numpy as np
import pytest
from builders import hold, loose
from PIL import Image, ImageDraw
from scipy.ndimage import binary_dilation, binary_erosion
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from evorobo.physics import LaneEngine
from evorobo.report.animation import LENS, TO_EYE, Film, gif
from evorobo.report.maps import pixels
from evorobo.report.raycast import SUN
from evorobo.robot import Box, Capsule, Cylinder, Mesh, Rough, Sphere, Steps, Water, World
from evorobo.robot.geometry import outline
from evorobo.search import Grid
from evorobo.tasks.walk import Walk, standing


@pytest.mark.parametrize("grid", [Grid(6, 5), Grid(1, 21), Grid(3, 4)])
def test_every_cell_has_a_pixel_of_its_own(grid):
    cells = np.indices((grid.bins,) * grid.dimensions).reshape(grid.dimensions, -1).T
    assert np.unique(pixels(grid, cells), axis=1).shape[1] == grid.size


def test_a_ball_is_drawn_at_its_true_size():
    ball = loose(Sphere(0.1))
    picture = np.array(Film(Walk("", ball, World(), hold(LaneEngine(ball), 0.1)), 200).picture(0), int)
    radius = 100 * math.tan(math.asin(0.1 / (ball.size * np.linalg.norm(TO_EYE)))) / LENS
    assert (picture[..., 2] > picture[..., 0]).sum() == pytest.approx(math.pi * radius**2, rel=0.05)


def hull_in(film, points):
    """The pixels within the outline of these points, by Pillow's own polygons."""
    places, mask = film.pixels_of(points, 0), Image.new("1", film.size)
    ImageDraw.Draw(mask).polygon([tuple(place) for place in places[ConvexHull(places).vertices]], 1)
    return np.array(mask)


WEDGE = Mesh(((-0.1, -0.05, -0.1), (0.1, -0.05, -0.1), (0.0, 0.05, -0.1), (0.0, 0.0, 0.1)))
SHAPES = Sphere(0.1), Capsule(0.03, 0.2), Cylinder(0.06, 0.15), Box((0.2, 0.1, 0.02)), WEDGE


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
def test_a_shape_and_its_shadow_lie_where_its_outline_falls(shape):
    walk, turn, place = standing(loose(shape)), Rotation.from_rotvec((0.5, 0.9, 0.3)), (0, 0, 0.15)
    walk.rollout.position[:], walk.rollout.orientation[:] = place, turn.as_quat()
    film = Film(walk, 300, scale=0.4)
    centres, radii = outline([shape])
    ways = Rotation.random(2000, 0).apply((1, 0, 0))
    points = turn.apply((centres[:, None] + radii[:, None, None] * ways).reshape(-1, 3)) + place
    body, shadow = hull_in(film, points), hull_in(film, points - np.outer(points[:, 2] / SUN[2], SUN))
    red, _, blue = np.array(film.picture(0), int).transpose(2, 0, 1)
    is_shaded = (blue < red) & (red < 200)  # As may be a pixel on the body's edge.
    for drawn, true, most in (blue > red, body, body), (is_shaded, shadow & ~body, shadow | body):
        inner = binary_erosion(true, iterations=2)
        assert inner.sum() > 100
        assert drawn[inner].all()
        assert not drawn[~binary_dilation(most, iterations=2)].any()


def every_sample(samples, width, step, contrast, wanted):
    places = np.arange(len(samples)).reshape(-1, width)[:-1:step, :-1:step].ravel()
    wanted[: len(places)] = places
    return len(places)


def test_skipping_rays_hardly_changes_a_picture(hexapod, monkeypatch):
    film = Film(standing(hexapod)._replace(world=World(terrain=Steps(start=0.1))), 200)
    quick = np.array(film.picture(0), int)
    monkeypatch.setattr("evorobo.report.raycast._fill", every_sample)
    errors = np.abs(quick - film.picture(0)).max(axis=2)
    assert (errors > 8).mean() < 0.005


@pytest.mark.parametrize("terrain", [Rough(), Steps(start=0.1), Water()], ids=lambda terrain: terrain.kind)
def test_an_animation_moves_in_real_time(hexapod, terrain):
    world = World(terrain=terrain)
    walk = Walk("Crouching", hexapod, world, hold(LaneEngine(hexapod, world), 0.15, np.full(18, -0.7)))
    film = Image.open(io.BytesIO(gif([walk, walk], workers=1, width=80)))
    assert (film.size, film.n_frames, film.info["duration"]) == ((162, 60), 4, 50)
