"""Reads a URDF file into a Robot, merging links that are fixed to each other."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from evorobo.errors import InputError, unknown
from evorobo.robot.geometry import Box, Capsule, Cylinder, Pose, Shape, Sphere, vector
from evorobo.robot.meshes import is_empty_stl, read_mesh
from evorobo.robot.model import MAX_LINKS, Inertia, Joint, Link, Robot, Servo
from evorobo.robot.packages import Packages
from evorobo.robot.repair import listed, with_sound_parts
from evorobo.robot.urdf_source import Element, parse

JOINT_TYPES = "revolute", "continuous", "fixed"
SHAPES = "box", "capsule", "cylinder", "mesh", "sphere"
TENSOR = "ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz"
MAX_SHAPES = 500


def read_urdf(path: Path, masses: Mapping[str, float]) -> tuple[Robot, dict[str, int]]:
    """The robot, and for each of the file's link names, the link that it became part of. `masses` override."""
    try:
        return _robot(parse(path), path, masses)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _robot(root: Element, path: Path, masses: Mapping[str, float]) -> tuple[Robot, dict[str, int]]:
    elements = _by_name(root, "link")
    torso, children = _tree(elements, _by_name(root, "joint"))
    role = "collision" if any(element.all("collision") for element in elements.values()) else "visual"
    if sum(len(element.all(role)) for element in elements.values()) > MAX_SHAPES:
        raise InputError(f"more than {MAX_SHAPES} collision shapes, which is the limit; remove the small ones")

    meshes = (shape.get("filename") for element in elements.values() for shape in element.within("mesh"))
    packages = Packages(path, meshes)

    links: list[Link] = []
    merged_into: dict[str, int] = {}
    mended: list[str] = []
    # Each entry opens a moving link. Its fixed descendants join it before the next opens, keeping depth-first order.
    waiting = [Link(torso, Inertia())]
    while waiting:
        link = waiting.pop()
        parts, hinged, solids = [(link.name, Pose())], [], []
        for part, pose in parts:
            merged_into[part] = len(links)
            inertia = _inertia(elements[part], pose, masses.get(part))
            shapes = (_shape(each, pose, packages, inertia.mass) for each in elements[part].all(role))
            solids.append(Link(part, inertia, tuple(filter(None, shapes))))
            for child, joint in children[part]:
                if joint.get("type") in ("fixed", "floating"):
                    parts.append((child, pose @ joint.origin))
                else:
                    hinged.append(Link(child, Inertia(), (), len(links), _joint(joint, pose @ joint.origin)))
        solids, hidden = with_sound_parts(solids)
        inertia, joined = sum((each.inertia for each in solids), Inertia()), (s for each in solids for s in each.shapes)
        links.append(replace(link, inertia=inertia, shapes=tuple(joined)))
        mended += hidden
        waiting += reversed(hinged)
    robot = Robot(root.get("name") or path.stem, tuple(links))
    if packages.stand_ins:
        robot = robot.assuming(f"Meshes were not where the file says, so these stand in: {listed(packages.stand_ins)}.")
    if mended:
        robot = robot.assuming(f"Impossible inertias of joined links were replaced from the shapes: {listed(mended)}.")
    if role == "visual" and any(link.shapes for link in links):
        robot = robot.assuming("The file has no collision shapes, so its visual shapes serve as those.")
    return robot, merged_into


def _tree(links: dict[str, Element], joints: dict[str, Element]) -> tuple[str, dict[str, list[tuple[str, Element]]]]:
    """The root's name, and each link's children with their joints."""
    children: dict[str, list[tuple[str, Element]]] = {name: [] for name in links}
    carried_by: dict[str, Element] = {}
    for joint in joints.values():
        parent, child = (_end(joint, end, links) for end in ("parent", "child"))
        if child in carried_by:
            raise joint.fault(
                f"link {child!r} already hangs from {carried_by[child].owner}; a tree has no loop, so remove one"
            )
        carried_by[child] = joint
        children[parent].append((child, joint))
    roots = [name for name in links if name not in carried_by]
    if len(roots) > 1:
        raise links[roots[1]].fault(f"no joint ties it to {roots[0]!r}; add one, or remove the link, to leave one tree")
    reached = list(roots)
    for name in reached:
        reached += [child for child, _ in children[name]]
    if unreached := sorted(links.keys() - reached)[:MAX_LINKS]:
        raise carried_by[unreached[0]].fault(
            f"these links form a loop: {', '.join(unreached)}; remove one of its joints"
        )
    for joint in joints.values():
        # A robot always floats, whether or not a joint from the world says so.
        floats = joint.get("type") == "floating" and [joint] == [each for _, each in children[roots[0]]]
        if joint.get("type") not in JOINT_TYPES and not floats:
            raise joint.fault(f"{unknown('joint type', joint.get('type'), JOINT_TYPES)}. To hold it still, write fixed")
    moving = [joint for joint in joints.values() if joint.get("type") in ("revolute", "continuous")]
    if len(moving) >= MAX_LINKS:
        raise moving[MAX_LINKS - 1].fault(
            f"{len(moving) + 1} moving links are over the limit of {MAX_LINKS}; "
            'give type="fixed" to joints that walking does not need'
        )
    return roots[0], children


def _by_name(root: Element, tag: str) -> dict[str, Element]:
    named: dict[str, Element] = {}
    for element in root.all(tag):
        if not element.get("name") or element.get("name") in named:
            raise element.fault(f"every <{tag}> needs a name of its own")
        named[element.get("name")] = element
    return named


def _end(joint: Element, end: str, links: dict[str, Element]) -> str:
    name = joint.find(end).get("link")
    if name not in links:
        raise joint.fault(unknown(f"{end} link", name, links))
    return name


def _inertia(link: Element, pose: Pose, new_mass: float | None) -> Inertia:
    inertial = link.find("inertial")
    mass = inertial.find("mass").number("value", "" if inertial.all("mass") else "0", least=0)
    tensor = np.reshape([inertial.find("inertia").number(key, "0") for key in TENSOR], (3, 3))
    if new_mass is not None:
        mass, tensor = new_mass, tensor * (new_mass / mass if mass else 0)
    return Inertia.of(mass, (0, 0, 0), tensor).moved(pose @ inertial.origin)


def _shape(collision: Element, frame: Pose, packages: Packages, mass: float) -> Shape | None:
    """CAD programs write an empty mesh for a link that is only a frame."""
    pose, geometry = frame @ collision.origin, collision.find("geometry")
    shape = next(iter(geometry.children), geometry)
    match shape.tag:
        case "box":
            return Box(vector(shape.numbers("size", 3, least=1e-9)), pose)
        case "sphere":
            return Sphere(shape.number("radius", least=1e-9), pose)
        case "cylinder" | "capsule":
            radius, length = (shape.number(key, least=1e-9) for key in ("radius", "length"))
            return (Cylinder if shape.tag == "cylinder" else Capsule)(radius, length, pose)
        case "mesh":
            scale = np.array(shape.numbers("scale", 3, "1 1 1"))
            try:
                mesh = packages.mesh(shape.get("filename"))
                return read_mesh(mesh, scale, pose) if mass or not is_empty_stl(mesh) else None
            except InputError as error:
                raise shape.fault(error) from None
    raise shape.fault(unknown("collision shape", shape.tag, SHAPES))


def _joint(element: Element, origin: Pose) -> Joint:
    if element.all("mimic"):
        raise element.fault('<mimic> is not supported; remove it to give the joint a servo, or write type="fixed"')
    axis, limit = np.array(element.find("axis").numbers("xyz", 3, "1 0 0")), element.find("limit")
    if not axis.any():
        raise element.fault("its axis is zero; give it a direction")
    servo = Servo(*(limit.number(key, "0", least=0) for key in ("effort", "velocity")))
    lower, upper = -math.inf, math.inf
    if element.get("type") == "revolute" and (limit.get("lower") or limit.get("upper")):
        lower = limit.number("lower", "0")
        upper = limit.number("upper", "0", least=lower)
    damping, rest = element.find("dynamics").number("damping", "0", least=0), min(max(0.0, lower), upper)
    return Joint(element.get("name"), origin, vector(axis / np.linalg.norm(axis)), servo, lower, upper, rest, damping)
