"""Random trees of hinged modules, for trying the engines on bodies that nobody designed.

Masses and servos are those of Revolve's modular robots. Each module has a cell of a grid, so none start inside another.
"""

import math

import numpy as np

from evorobo.robot.geometry import Array, Box, Capsule, Cylinder, Pose, Sphere, vector
from evorobo.robot.model import Inertia, Joint, Link, Robot, Servo

CELL, CORE_MASS, MODULE_MASS = 0.09, 0.25, 0.119
SERVO, RANGE, ROTOR_INERTIA = Servo(max_torque=0.948, max_speed=6.34), math.radians(60), 0.002
SIDES = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])


def random_body(seed: int, joints: int | None = None) -> Robot:
    """A body with this many joints, or with 4 to 16."""
    rng = np.random.default_rng(seed)
    cells, parents = _grow(rng, int(rng.integers(4, 17)) if joints is None else joints)
    core = Box((0.089, 0.089, 0.06))
    links = [Link("core", Inertia.of_box(core, CORE_MASS), (core,))]

    def attach(module: int, link: int, origin: Array) -> None:
        for child in (i for i, parent in enumerate(parents) if parent == module):
            side = cells[child] - cells[module]
            hinge = (cells[module] + side / 2) * CELL
            links.append(_module(len(links), link, hinge - origin, side, rng))
            attach(child, len(links) - 1, hinge)

    attach(0, 0, np.zeros(3))
    return Robot(f"random-{seed}", tuple(links))


def _grow(rng: np.random.Generator, joints: int) -> tuple[list[Array], list[int]]:
    """Mostly extends the newest module, which gives limbs rather than a lump."""
    cells: list[Array] = [np.zeros(3)]
    parents = [-1]
    while len(cells) <= joints:
        parent = len(cells) - 1 if rng.random() < 0.6 else int(rng.integers(len(cells)))
        cell = cells[parent] + rng.choice(SIDES)
        if not any((cell == other).all() for other in cells):
            cells.append(cell)
            parents.append(parent)
    return cells, parents


def _module(number: int, parent: int, hinge: Array, side: Array, rng: np.random.Generator) -> Link:
    pose = Pose(vector(side * CELL / 2), (0.0, math.pi / 2, math.atan2(side[1], side[0])))
    shapes = Box((0.06, 0.06, 0.06), pose), Sphere(0.03, pose), Capsule(0.022, 0.035, pose), Cylinder(0.025, 0.06, pose)
    shape = shapes[rng.integers(len(shapes))]
    axis = np.cross(side, (0, 0, 1)) if rng.random() < 0.6 else (0, 0, 1)
    joint = Joint(
        f"hinge{number}", Pose(vector(hinge)), vector(axis), SERVO, -RANGE, RANGE, rotor_inertia=ROTOR_INERTIA
    )
    return Link(f"module{number}", Inertia.of_box(shape, MODULE_MASS), (shape,), parent, joint)
