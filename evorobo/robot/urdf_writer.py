"""Writes a Robot as URDF. Lost links are left out."""

import math
import xml.etree.ElementTree as xml

import numpy as np

from evorobo.robot.geometry import Box, Pose, Shape, Sphere
from evorobo.robot.model import Joint, Link, Robot


def urdf_element(robot: Robot) -> xml.Element:
    root = xml.Element("robot", name=robot.name)
    for link in robot.links:
        if not link.lost:
            add_link(root, link, robot.links[link.parent].name)
    return root


def urdf_text(root: xml.Element) -> str:
    xml.indent(root)  # PyBullet cannot parse very long lines.
    return xml.tostring(root, "unicode") + "\n"


def add_link(root: xml.Element, link: Link, parent: str) -> None:
    element = _add(root, "link", name=link.name)
    inertial = _add(element, "inertial")
    _add(inertial, "origin", xyz=link.inertia.centre)
    _add(inertial, "mass", value=link.inertia.mass)
    moments = {f"i{'xyz'[i]}{'xyz'[j]}": link.inertia.tensor[i][j] for i in range(3) for j in range(i, 3)}
    _add(inertial, "inertia", **moments)
    for shape in link.shapes:
        for role in ("collision", "visual"):
            _add_shape(_add(element, role), shape)
    if link.joint:
        _add_joint(root, link.joint, parent, link.name)


def _add_shape(element: xml.Element, shape: Shape) -> None:
    _add_origin(element, shape.pose)
    geometry = _add(element, "geometry")
    if isinstance(shape, Box):
        _add(geometry, "box", size=shape.size)
    elif isinstance(shape, Sphere):
        _add(geometry, "sphere", radius=shape.radius)
    else:
        _add(geometry, type(shape).__name__.lower(), radius=shape.radius, length=shape.length)


def _add_joint(root: xml.Element, joint: Joint, parent: str, child: str) -> None:
    limits = {"lower": joint.lower, "upper": joint.upper} if math.isfinite(joint.lower) else {}
    element = _add(root, "joint", name=joint.name, type="revolute" if limits else "continuous")
    _add(element, "parent", link=parent)
    _add(element, "child", link=child)
    _add_origin(element, joint.origin)
    _add(element, "axis", xyz=joint.axis)
    _add(element, "limit", **limits, effort=joint.servo.max_torque, velocity=joint.servo.max_speed)
    if joint.damping:
        _add(element, "dynamics", damping=joint.damping)


def _add_origin(element: xml.Element, pose: Pose) -> None:
    _add(element, "origin", xyz=pose.xyz, rpy=pose.rpy)


def _add(parent: xml.Element, tag: str, **values: str | float | tuple[float, ...]) -> xml.Element:
    return xml.SubElement(parent, tag, {key: _words(value) for key, value in values.items()})


def _words(value: str | float | tuple[float, ...]) -> str:
    return value if isinstance(value, str) else " ".join(map(repr, np.ravel(value).astype(float).tolist()))
