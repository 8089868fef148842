"""Robots, their damage, and the worlds they move in."""

from evorobo.robot.damage import damaged
from evorobo.robot.files import load_robot
from evorobo.robot.geometry import Array, Box, Capsule, Cylinder, Mesh, Pose, Shape, Sphere
from evorobo.robot.model import Inertia, Joint, Leg, Link, Robot, Servo
from evorobo.robot.world import Flat, Rough, Steps, Water, World

__all__ = [
    "Array",
    "Box",
    "Capsule",
    "Cylinder",
    "Flat",
    "Inertia",
    "Joint",
    "Leg",
    "Link",
    "Mesh",
    "Pose",
    "Robot",
    "Rough",
    "Servo",
    "Shape",
    "Sphere",
    "Steps",
    "Water",
    "World",
    "damaged",
    "load_robot",
]
