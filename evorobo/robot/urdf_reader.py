"""Reads a URDF file into a Robot, merging links that are fixed to each other."""

import math
import xml.etree.ElementTree as xml
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from evorobo.errors import InputError, unknown
from evorobo.robot.geometry import Box, Capsule, Cylinder, Pose, Shape, Sphere, vector
from evorobo.robot.model import MAX_LINKS, Inertia, Joint, Link, Robot, Servo

JOINT_TYPES = ("revolute", "continuous", "fixed")
TENSOR = ("ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz")


def read_urdf(path: Path) -> tuple[Robot, dict[str, int]]:
    """The robot, and for each of the file's link names, the link that it became part of."""
    try:
        return _robot(xml.parse(path).getroot(), path.stem)
    except xml.ParseError as error:
        raise InputError(f"{path} is not valid XML: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _robot(root: xml.Element, default_name: str) -> tuple[Robot, dict[str, int]]:
    elements, joints = _by_name(root, "link"), _by_name(root, "joint")
    children: dict[str, list[tuple[str, xml.Element]]] = {name: [] for name in elements}
    for joint in joints.values():
        parent, child = (_end(joint, end, elements) for end in ("parent", "child"))
        children[parent].append((child, joint))
    attached = Counter(child for pairs in children.values() for child, _ in pairs)
    roots = [name for name in elements if name not in attached]
    if len(roots) != 1 or len(attached) != len(joints):
        raise InputError(f"the links must form one tree; links without a parent: {', '.join(roots) or 'none'}")

    links: list[Link] = []
    merged_into: dict[str, int] = {}
    # Each entry opens a moving link. Its fixed descendants join it before the next opens, keeping depth-first order.
    waiting = [Link(roots[0], Inertia())]
    while waiting and len(links) <= MAX_LINKS:
        link = waiting.pop()
        parts, hinged = [(link.name, Pose())], []
        for part, pose in parts:
            merged_into[part] = len(links)
            link = _merged(link, elements[part], pose)
            for child, joint in children[part]:
                origin = pose @ _origin(joint, joint)
                if joint.get("type") == "fixed":
                    parts.append((child, origin))
                else:
                    hinged.append(Link(child, Inertia(), (), len(links), _joint(joint, origin)))
        links.append(_checked(link))
        waiting += reversed(hinged)
    if len(links) > MAX_LINKS:
        raise InputError(f"more than {MAX_LINKS} moving links, which is the limit")
    if len(merged_into) < len(elements):
        raise InputError(f"these links form a loop: {', '.join(name for name in elements if name not in merged_into)}")
    return Robot(root.get("name", default_name), tuple(links)), merged_into


def _by_name(root: xml.Element, tag: str) -> dict[str, xml.Element]:
    named: dict[str, xml.Element] = {}
    for element in root.findall(tag):
        name = element.get("name", "")
        if not name or name in named:
            raise InputError(f"every <{tag}> needs a name of its own, but one is called {name!r}")
        named[name] = element
    return named


def _end(joint: xml.Element, end: str, links: dict[str, xml.Element]) -> str:
    name = _find(joint, end).get("link", "")
    if name not in links:
        raise _fault(joint, unknown(f"{end} link", name, links))
    return name


def _merged(link: Link, element: xml.Element, pose: Pose) -> Link:
    shapes = tuple(_shape(element, collision, pose) for collision in element.findall("collision"))
    inertia = link.inertia
    for inertial in element.findall("inertial"):
        mass = _number(element, _find(inertial, "mass"), "value", least=0)
        tensor = np.reshape([_number(element, _find(inertial, "inertia"), key, "0") for key in TENSOR], (3, 3))
        inertia += Inertia.of(mass, (0, 0, 0), tensor).moved(pose @ _origin(element, inertial))
    return replace(link, inertia=inertia, shapes=link.shapes + shapes)


def _checked(link: Link) -> Link:
    least, middle, most = np.linalg.eigvalsh(link.inertia.tensor)
    if link.inertia.mass <= 0 or least <= 0 or least + middle < most * (1 - 1e-9):
        raise InputError(
            f"link {link.name!r} needs a positive mass and a possible inertia "
            "(positive moments, none larger than the other two together)"
        )
    return link


def _shape(link: xml.Element, collision: xml.Element, frame: Pose) -> Shape:
    pose = frame @ _origin(link, collision)
    geometry = _find(collision, "geometry/*")
    match geometry.tag:
        case "box":
            return Box(vector(_numbers(link, geometry, "size", 3, least=1e-9)), pose)
        case "sphere":
            return Sphere(_number(link, geometry, "radius", least=1e-9), pose)
        case "cylinder" | "capsule":
            radius, length = (_number(link, geometry, key, least=1e-9) for key in ("radius", "length"))
            return (Cylinder if geometry.tag == "cylinder" else Capsule)(radius, length, pose)
    raise _fault(link, unknown("collision shape", geometry.tag, ("box", "capsule", "cylinder", "sphere")))


def _joint(element: xml.Element, origin: Pose) -> Joint:
    if element.get("type") not in JOINT_TYPES:
        raise _fault(element, unknown("joint type", element.get("type"), JOINT_TYPES))
    if element.find("mimic") is not None:
        raise _fault(element, "<mimic> is not supported; give the joint a servo of its own, or fix it")
    axis = np.array(_numbers(element, _find(element, "axis"), "xyz", 3, "1 0 0"))
    if not axis.any():
        raise _fault(element, "its axis is zero")
    limit = _find(element, "limit")
    servo = Servo(*(_number(element, limit, key, least=1e-9) for key in ("effort", "velocity")))
    lower, upper = -math.inf, math.inf
    if element.get("type") == "revolute":
        lower = _number(element, limit, "lower", "0")
        upper = _number(element, limit, "upper", "0", least=lower)
    damping = _number(element, _find(element, "dynamics"), "damping", "0", least=0)
    rest = min(max(0.0, lower), upper)
    return Joint(
        element.attrib["name"], origin, vector(axis / np.linalg.norm(axis)), servo, lower, upper, rest, damping
    )


def _origin(owner: xml.Element, element: xml.Element) -> Pose:
    return Pose(*(vector(_numbers(owner, _find(element, "origin"), key, 3, "0 0 0")) for key in ("xyz", "rpy")))


def _find(element: xml.Element, path: str) -> xml.Element:
    """The child, or an empty one, whose attributes then take their defaults or are reported missing."""
    return next(element.iterfind(path), xml.Element(path))


def _number(owner: xml.Element, element: xml.Element, key: str, default: str = "", least: float = -math.inf) -> float:
    return _numbers(owner, element, key, 1, default, least)[0]


def _numbers(
    owner: xml.Element, element: xml.Element, key: str, count: int, default: str = "", least: float = -math.inf
) -> list[float]:
    text = element.get(key, default)
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        values = []
    if len(values) != count or not all(math.isfinite(value) and value >= least for value in values):
        bound = f" of at least {least:g}" if math.isfinite(least) else ""
        raise _fault(
            owner, f"<{element.tag} {key}> must be {'a number' if count == 1 else '3 numbers'}{bound}, got {text!r}"
        )
    return values


def _fault(owner: xml.Element, problem: object) -> InputError:
    return InputError(f"{owner.tag} {owner.get('name')!r}: {problem}")
