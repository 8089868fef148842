"""Reads the links and joints of a URDF."""

import math
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from evorobo.errors import InputError, unknown
from evorobo.robot.formats.meshes import is_empty_stl, read_mesh
from evorobo.robot.formats.packages import Packages
from evorobo.robot.formats.parts import MAX_SHAPES, Description, Part, check_shape_count
from evorobo.robot.formats.urdf_source import Element
from evorobo.robot.geometry import Array, Box, Capsule, Cylinder, Mesh, Pose, Shape, Sphere, vector
from evorobo.robot.model import MAX_LINKS, NO_SERVO, Inertia, Joint, Mimic, Servo, Spring

MOVING = "revolute", "continuous", "prismatic"
SHAPES = "box", "capsule", "cylinder", "mesh", "sphere"
TENSOR = "ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz"
FAR_LARGER, FAR_SMALLER = 30.0, 700.0  # A mesh that differs so from the skeleton's span is in the wrong unit.
# The attributes of the elements that are read. ROS ignores any other, such as a misspelt one, without a word.
KNOWN = {"origin": {"xyz", "rpy", "quat_xyzw"}, "axis": {"xyz"}, "mesh": {"filename", "scale"}}

Named = dict[str, Element]


def read_urdf(root: Element, path: Path) -> Description:
    links, joints = _by_name(root, "link"), _by_name(root, "joint")
    if not links:
        raise root.fault(
            "a URDF is a <robot> with <link>s, and this has none; if it is only included, name the main file"
        )
    check_shape_count(sum(len(link.all("collision")) for link in links.values()))
    torso, carriers, closing = _tree(links, joints)
    loops = [(each.get("name"), _end(each, "parent", links), _end(each, "child", links)) for each in closing]
    loops += _declared_loops(root, links)
    unpowered = _unpowered(root, carriers, {link for _, a, b in loops for link in _between(a, b, carriers)})
    extensions = {each.get("reference"): each for each in root.all("gazebo") if each.all("springStiffness")}
    meshes = (mesh.get("filename") for link in links.values() for mesh in link.within("mesh"))
    file = Description(root.get("name") or path.stem, [])
    shapes = _Shapes(Packages(path, meshes), _span(torso, carriers), file)
    for name in [torso, *carriers]:
        link, inertia = links[name], _inertia(links[name])
        visuals = partial(shapes.of, link, "visual") if link.all("visual") else None
        part = Part(name, inertia, shapes.of(link, "collision"), visuals)
        if carrier := carriers.get(name):
            part = replace(part, parent=carrier.find("parent").get("link"), origin=carrier.origin)
        if carrier and carrier.get("type") in MOVING:
            joint = _joint(carrier, joints, extensions.get(carrier.get("name")))
            part = replace(part, joint=replace(joint, servo=NO_SERVO, passive=True) if name in unpowered else joint)
        file.parts.append(part)
    file.tell("Closed loops cannot be simulated, so they were opened at", (name for name, *_ in loops))
    file.tell(
        "Attributes that URDF does not have were ignored, as ROS ignores them",
        _strange([*links.values(), *joints.values()]),
    )
    return file


def _by_name(root: Element, tag: str) -> Named:
    named: Named = {}
    for element in root.all(tag):
        if not element.get("name") or element.get("name") in named:
            raise element.fault(f"every <{tag}> needs a name of its own")
        named[element.get("name")] = element
    return named


def _end(joint: Element, end: str, links: Named) -> str:
    name = joint.find(end).get("link")
    if name not in links:
        raise joint.fault(unknown(f"{end} link", name, links))
    return name


def _tree(links: Named, joints: Named) -> tuple[str, Named, list[Element]]:
    """The root's name; the joint that carries each other link, parents first; and the joints that close loops."""
    carriers: Named = {}
    closing, children = [], {name: list[str]() for name in links}
    for joint in joints.values():
        parent, child = (_end(joint, end, links) for end in ("parent", "child"))
        if carriers.setdefault(child, joint) is joint:
            children[parent].append(child)
        else:
            closing.append(joint)
    roots = [name for name in links if name not in carriers]
    if len(roots) > 1:
        raise links[roots[1]].fault(f"no joint ties it to {roots[0]!r}; add one, or remove the link, to leave one tree")
    reached = list(roots)
    for name in reached:
        reached += children[name]
    if unreached := sorted(links.keys() - reached)[:MAX_LINKS]:
        raise carriers[unreached[0]].fault(f"these links form a loop: {', '.join(unreached)}; remove one of its joints")
    for child, joint in carriers.items():
        # A robot always floats, whether or not a joint from the world says so.
        floats = joint.get("type") in ("floating", "planar") and [child] == children[roots[0]]
        if joint.get("type") not in (*MOVING, "fixed") and not floats:
            raise joint.fault(
                f"the joint type {joint.get('type')!r} is not supported; build it from {', '.join(MOVING)} joints, "
                "or to hold it still, write fixed"
            )
    moving = [joint for joint in carriers.values() if joint.get("type") in MOVING]
    if len(moving) >= MAX_LINKS:
        raise moving[MAX_LINKS - 1].fault(
            f"{len(moving) + 1} moving links are over the limit of {MAX_LINKS}; "
            'give type="fixed" to joints that walking does not need'
        )
    return roots[0], {name: carriers[name] for name in reached[1:]}, closing


def _declared_loops(root: Element, links: Named) -> list[tuple[str, str, str]]:
    """URDF has none, so Gazebo, Drake and PyBullet each have a tag. Each loop's name, and its two links."""
    tags = "loop_joint", "constraint", "drake:ball_constraint", "drake:linear_bushing_rpy"
    found = [joint for each in root.all("gazebo") for joint in each.all("joint")]
    loops = []
    for element in found + [each for tag in tags for each in root.all(tag)]:
        ends = [name for end in element.children if (name := end.get("link") or end.get("name") or end.text.strip())]
        first, second, *_ = [name for name in ends if name in links] + ["", ""]
        loops.append((element.get("name") or f"line {element.line}", first, second))
    return loops


def _between(first: str, second: str, carriers: Named) -> set[str]:
    """The links whose joints lie on the way from one link to another."""
    found: set[str] = set()
    for name in first, second:
        while name in carriers:
            found ^= {name}
            name = carriers[name].find("parent").get("link")
    return found


def _unpowered(root: Element, carriers: Named, in_loops: set[str]) -> set[str]:
    """The links whose joints have no motor. It takes two signs, as files often just leave out efforts or motors."""
    controls = (each for control in root.all("ros2_control") for each in control.all("joint"))
    motors = {each.get("name") for each in controls if each.all("command_interface")}
    motors |= {each.get("name") for transmission in root.all("transmission") for each in transmission.all("joint")}
    moving = {link: joint for link, joint in carriers.items() if joint.get("type") in MOVING and not joint.all("mimic")}
    unlisted = {link for link, joint in moving.items() if joint.get("name") not in motors}
    effortless = {link for link, joint in moving.items() if not joint.find("limit").number("effort", "0")}
    unlisted, effortless = (links if len(links) < len(moving) else set() for links in (unlisted, effortless))
    return (unlisted & effortless) | ((unlisted or effortless) & in_loops)


def _joint(element: Element, joints: Named, extension: Element | None) -> Joint:
    axis, limit = np.array(element.find("axis").numbers("xyz", 3, "1 0 0")), element.find("limit")
    if not axis.any():
        raise element.fault("its axis is zero; give it a direction")
    servo = Servo(*(max(limit.number(key, "0"), 0.0) for key in ("effort", "velocity")))  # Some write -1 for none.
    lower, upper = _range(element)
    damping, friction = (element.find("dynamics").number(key, "0", least=0) for key in ("damping", "friction"))
    joint = Joint(element.get("name"), Pose(), vector(axis / np.linalg.norm(axis)), servo, lower, upper, 0.0, damping)
    joint = replace(joint, slides=element.get("type") == "prismatic", friction=friction)
    if extension:
        stiffness, neutral = extension.find("springStiffness"), extension.find("springReference")
        joint = replace(joint, spring=Spring(stiffness.number("", least=0), neutral.number("", "0")))
    for mimic in element.all("mimic")[:1]:
        if mimic.get("joint") not in joints:
            raise mimic.fault(unknown("joint to mimic", mimic.get("joint"), joints))
        tie = Mimic(mimic.get("joint"), mimic.number("multiplier", "1"), mimic.number("offset", "0"))
        joint = replace(joint, mimic=tie)
    return joint


def _range(joint: Element) -> tuple[float, float]:
    """A safety controller keeps a joint within its soft limits, so those are the limits that count."""
    lower, upper, limit, safety = -math.inf, math.inf, joint.find("limit"), joint.find("safety_controller")
    if joint.get("type") == "continuous":
        return lower, upper
    given = limit.number("lower", "0"), limit.number("upper", "0")
    if (limit.get("lower") or limit.get("upper")) and given not in ((1, -1), (0, -1)):  # PyBullet's marks for none.
        lower, upper = given[0], limit.number("upper", "0", least=given[0])
    keys = ("soft_lower_limit", lower), ("soft_upper_limit", upper)
    soft = np.clip([safety.number(key) if safety.get(key) else hard for key, hard in keys], lower, upper).tolist()
    return (soft[0], soft[1]) if 0 < soft[1] - soft[0] < math.inf else (lower, upper)


def _inertia(link: Element) -> Inertia:
    inertial = link.find("inertial")
    mass = inertial.find("mass").number("value", "" if inertial.all("mass") else "0", least=0)
    tensor = np.reshape([inertial.find("inertia").number(key, "0") for key in TENSOR], (3, 3))
    return Inertia.of(mass, (0, 0, 0), tensor).moved(inertial.origin)


def _span(torso: str, carriers: Named) -> float:
    """Of the moving joints, or 0 if they are too few to tell the robot's size."""
    poses = {torso: Pose()}
    for link, joint in carriers.items():
        poses[link] = poses[joint.find("parent").get("link")] @ joint.origin
    places = [poses[link].xyz for link, joint in carriers.items() if joint.get("type") in MOVING]
    return float(np.linalg.norm(np.ptp(places, axis=0))) if len(places) > 3 else 0.0


def _strange(owners: list[Element]) -> list[str]:
    elements = (each for owner in owners for each in owner.walk())
    return [
        f"{key} on line {element.line}"
        for element in elements
        for key in sorted(element.attributes.keys() - KNOWN.get(element.tag, element.attributes))
        if element.get(key).strip("0. ")
    ]


@dataclass
class _Shapes:
    packages: Packages
    span: float
    file: Description

    def of(self, link: Element, role: str) -> tuple[Shape, ...]:
        shapes = tuple(filter(None, (self._shape(each, _inertia(link).mass) for each in link.all(role)[:MAX_SHAPES])))
        self.file.tell("Meshes were not where the file says, so these stand in", self.packages.stand_ins)
        return shapes

    def _shape(self, element: Element, mass: float) -> Shape | None:
        """A link that is only a frame may have a shape of no size or, from a CAD program, an empty mesh."""
        pose, geometry = element.origin, element.find("geometry")
        shape = next(iter(geometry.children), geometry)
        match shape.tag:
            case "box":
                size = vector(shape.numbers("size", 3, least=0))
                return Box(size, pose) if min(size) else None
            case "sphere":
                return Sphere(radius, pose) if (radius := shape.number("radius", least=0)) else None
            case "cylinder" | "capsule":
                radius, length = (shape.number(key, least=0) for key in ("radius", "length"))
                return (
                    (Cylinder if shape.tag == "cylinder" else Capsule)(radius, length, pose)
                    if radius * length
                    else None
                )
            case "mesh":
                scale = np.array(shape.numbers("scale", 1 if len(shape.get("scale").split()) == 1 else 3, "1 1 1"))
                try:
                    mesh = self.packages.file(shape.get("filename"))
                    return self._mesh(mesh, scale, pose) if mass or not is_empty_stl(mesh) else None
                except InputError as error:
                    raise shape.fault(error) from None
        raise shape.fault(unknown(f"{element.tag} shape", shape.tag, SHAPES))

    def _mesh(self, path: Path, scale: Array, pose: Pose) -> Mesh:
        mesh = read_mesh(path, scale, pose)
        is_in_millimetres = max(mesh.half) > FAR_LARGER * self.span > 0
        was_in_metres = 2 * max(mesh.half) < self.span / FAR_SMALLER and np.abs(scale).max() == 1e-3
        if not (is_in_millimetres or was_in_metres) or self.packages.run:
            return mesh
        self.file.tell("Meshes a thousand times too large or too small for the skeleton were rescaled", [path.name])
        return read_mesh(path, scale * (1e-3 if is_in_millimetres else 1e3), pose)
