"""Writes a Robot as URDF. Lost links are left out."""

import math
import xml.etree.ElementTree as xml

import numpy as np

from evorobo.robot.formats.meshes import mesh_file
from evorobo.robot.geometry import Box, Mesh, Pose, Shape, Sphere
from evorobo.robot.model import Joint, Link, Robot


def urdf_element(robot: Robot) -> xml.Element:
    root = xml.Element("robot", name=robot.name)
    for link in robot.links:
        if not link.lost:
            add_link(root, link, robot.links[link.parent].name)
    return root


def xml_text(root: xml.Element) -> str:
    xml.indent(root)  # PyBullet cannot parse very long lines.
    return xml.tostring(root, "unicode") + "\n"


def add_link(root: xml.Element, link: Link, parent: str) -> None:
    element = add_element(root, "link", name=link.name)
    inertial = add_element(element, "inertial")
    add_element(inertial, "origin", xyz=link.inertia.centre)
    add_element(inertial, "mass", value=link.inertia.mass)
    moments = {f"i{'xyz'[i]}{'xyz'[j]}": link.inertia.tensor[i][j] for i in range(3) for j in range(i, 3)}
    add_element(inertial, "inertia", **moments)
    for shape in link.shapes:
        for role in ("collision", "visual"):
            _add_shape(add_element(element, role), shape)
    if link.joint:
        _add_joint(root, link.joint, parent, link.name)


def _add_shape(element: xml.Element, shape: Shape) -> None:
    _add_origin(element, shape.pose)
    geometry = add_element(element, "geometry")
    if isinstance(shape, Box):
        add_element(geometry, "box", size=shape.size)
    elif isinstance(shape, Sphere):
        add_element(geometry, "sphere", radius=shape.radius)
    elif isinstance(shape, Mesh):
        add_element(geometry, "mesh", filename=mesh_file(shape)[0])
    else:
        add_element(geometry, type(shape).__name__.lower(), radius=shape.radius, length=shape.length)


def _add_joint(root: xml.Element, joint: Joint, parent: str, child: str) -> None:
    limits = {"lower": joint.lower, "upper": joint.upper} if math.isfinite(joint.lower) else {}
    kind = "prismatic" if joint.slides else "revolute" if limits else "continuous"
    element = add_element(root, "joint", name=joint.name, type=kind)
    add_element(element, "parent", link=parent)
    add_element(element, "child", link=child)
    _add_origin(element, joint.origin)
    add_element(element, "axis", xyz=joint.axis)
    add_element(element, "limit", **limits, effort=joint.servo.max_torque, velocity=joint.servo.max_speed)
    if dynamics := {key: getattr(joint, key) for key in ("damping", "friction") if getattr(joint, key)}:
        add_element(element, "dynamics", **dynamics)
    if joint.mimic:
        add_element(
            element, "mimic", joint=joint.mimic.leader, multiplier=joint.mimic.multiplier, offset=joint.mimic.offset
        )
    if joint.spring.stiffness:  # URDF itself has no springs.
        extension = add_element(root, "gazebo", reference=joint.name)
        for tag, value in zip(("springStiffness", "springReference"), joint.spring, strict=True):
            add_element(extension, tag).text = _words(value)


def _add_origin(element: xml.Element, pose: Pose) -> None:
    add_element(element, "origin", xyz=pose.xyz, rpy=pose.rpy)


def add_element(parent: xml.Element, tag: str, **values: str | float | tuple[float, ...]) -> xml.Element:
    return xml.SubElement(parent, tag, {key: _words(value) for key, value in values.items()})


def _words(value: str | float | tuple[float, ...]) -> str:
    return value if isinstance(value, str) else " ".join(map(repr, np.ravel(value).astype(float).tolist()))
