"""What every reader gives: a file's parts as it lists them. Those that are fixed to each other become one link."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from evorobo.errors import InputError
from evorobo.robot.geometry import Capsule, Pose, Shape, outline
from evorobo.robot.model import MAX_LINKS, NO_SERVO, Inertia, Joint, Link, Mimic, Robot
from evorobo.robot.repair import listed, with_sound_parts

MAX_SHAPES = 500
LONGER = 1.15  # A limb's visuals are needed if they reach so many times as far as its collision shapes.
HEAVY_FRAMES = 0.2  # Of the robot's mass.


@dataclass(frozen=True)
class Part:
    name: str
    inertia: Inertia = Inertia()
    shapes: tuple[Shape, ...] = ()
    visuals: Callable[[], tuple[Shape, ...]] | None = None  # Read only if needed, as they are often large or absent.
    parent: str = ""
    origin: Pose = Pose()  # In its parent's frame.
    joint: Joint | None = None  # Its own origin is not used. None fixes the part to its parent.


@dataclass
class Description:
    name: str
    parts: list[Part]  # The first is the root.
    told: dict[str, dict[str, None]] = field(default_factory=dict)  # What was assumed, and of which names.
    home: dict[str, float] = field(default_factory=dict)  # The pose that the file gives, by joint.

    def tell(self, text: str, names: Iterable[str]) -> None:
        self.told.setdefault(text, {}).update(dict.fromkeys(names))

    @property
    def assumed(self) -> tuple[str, ...]:
        return tuple(f"{text}: {listed(names)}." for text, names in self.told.items() if names)


def assemble(file: Description, masses: Mapping[str, float], repair: bool) -> tuple[Robot, dict[str, int]]:
    """The robot, and for each part's name, the link that it became part of. `masses` override the parts'."""
    parts = [_weighing(part, masses.get(part.name)) for part in file.parts]
    groups = _rigid_groups(_off_its_rig(parts, file) if repair else parts)
    if len(groups) > MAX_LINKS:
        raise InputError(
            f"{len(groups)} moving links are over the limit of {MAX_LINKS}; fix joints that walking spares"
        )
    merged_into = {part.name: i for i, group in enumerate(groups) for part in group}
    parents = [merged_into.get(group[0].parent, -1) for group in groups]
    groups = _with_shapes(groups, parents, file, repair)
    check_shape_count(sum(len(part.shapes) for group in groups for part in group))
    links, mended = [], []
    for group, parent in zip(groups, parents, strict=True):
        solids, hidden = with_sound_parts([Link(part.name, part.inertia, part.shapes) for part in group], repair)
        inertia, shapes = sum((each.inertia for each in solids), Inertia()), (s for each in solids for s in each.shapes)
        links.append(Link(group[0].name, inertia, tuple(shapes), parent, group[0].joint))
        mended += hidden
    file.tell("Inertias of joined links that cannot be true were replaced from the shapes", mended)
    _tell_of_heavy_frames(groups, file, masses)
    return _with_direct_mimics(Robot(file.name, tuple(links), assumed=file.assumed)), merged_into


def check_shape_count(count: int) -> None:
    if count > MAX_SHAPES:
        raise InputError(f"more than {MAX_SHAPES} collision shapes, which is the limit; remove the small ones")


def _weighing(part: Part, mass: float | None) -> Part:
    if mass is None:
        return part
    return replace(part, inertia=replace(part.inertia.times(mass / (part.inertia.mass or np.inf)), mass=mass))


def _off_its_rig(parts: list[Part], file: Description) -> list[Part]:
    """Some files hang the torso from the world by a chain of sliders and hinges, which keeps it in a plane."""
    chain = [parts[0]]
    while not (chain[-1].shapes or chain[-1].visuals):
        children = [part for part in parts if part.parent == chain[-1].name]
        if len(children) != 1 or len(chain) > 8:
            break
        chain += children
    joints = [part.joint for part in chain if part.joint]
    if not any(joint.slides for joint in joints) or not any(part.parent == chain[-1].name for part in parts):
        return parts
    file.tell(
        "Joints that hold it to the world were removed, so it must keep its own balance", (j.name for j in joints)
    )
    pose = Pose()
    for part in chain:
        pose = pose @ part.origin
    torso = replace(chain[-1], parent="", joint=None, origin=Pose(rpy=pose.rpy))
    return [torso, *(part for part in parts if part not in chain)]


def _rigid_groups(parts: list[Part]) -> list[list[Part]]:
    """Depth first. A part's origin, inertia and shapes are then in the frame of the first of its group."""
    children: dict[str, list[Part]] = {part.name: [] for part in parts}
    for part in parts[1:]:
        children[part.parent].append(part)
    groups, waiting = [], [parts[0]]
    while waiting:
        group, jointed = [waiting.pop()], []
        for part in group:
            for child in children[part.name]:
                pose = part.origin @ child.origin
                if child.joint:
                    jointed.append(replace(child, origin=Pose(), joint=replace(child.joint, origin=pose)))
                else:
                    group.append(replace(child, origin=pose))
        groups.append([replace(p, inertia=p.inertia.moved(p.origin), shapes=_placed(p.shapes, p)) for p in group])
        waiting += reversed(jointed)
    return groups


def _placed(shapes: Iterable[Shape], part: Part) -> tuple[Shape, ...]:
    return tuple(replace(shape, pose=part.origin @ shape.pose) for shape in shapes)


def _with_shapes(groups: list[list[Part]], parents: list[int], file: Description, repair: bool) -> list[list[Part]]:
    """Visuals serve where a link has no collision shape, and where a limb would otherwise end short."""
    seen, unread, rods = [], [], []
    for i, group in enumerate(groups):
        reach, is_tip = _reach(shape for part in group for shape in part.shapes), i and i not in parents
        for n, part in enumerate(group):
            if part.shapes or not part.visuals or (reach and not is_tip):
                continue
            try:
                shapes = _placed(part.visuals(), part)
            except InputError as error:
                unread += [(part.name, error)] * (not reach)
                continue
            if _reach(shapes) > LONGER * reach:
                group[n] = replace(part, shapes=shapes)
                seen.append(part.name)
    if unread and not any(part.shapes for group in groups for part in group):
        raise unread[0][1]
    for i, group in enumerate(groups[1:] if repair else [], 1):
        if i not in parents and not any(part.shapes for part in group) and (rod := _rod(group)):
            group[0] = replace(group[0], shapes=(rod,))
            rods.append(group[0].name)
    file.tell("Links with no collision shape collide by their visual shapes", seen)
    file.tell("Limbs end in links with no shape, so each got a rod through its centre of mass", rods)
    file.tell(
        "Links have no collision shape, and their visuals cannot be read", (n for n, _ in unread if n not in rods)
    )
    return groups


def _reach(shapes: Iterable[Shape]) -> float:
    points, radii = outline(shapes)
    return float((np.linalg.norm(points, axis=1) + radii).max(initial=0))


def _rod(group: list[Part]) -> Capsule | None:
    """From the joint to its farthest frame, such as a foot's, or else to as far again as its centre of mass."""
    end = max((np.array(part.origin.xyz) for part in group), key=lambda place: place @ place)
    end = end if end.any() else 2 * np.array(sum((part.inertia for part in group), Inertia()).centre)
    length = float(np.linalg.norm(end))
    if length < 1e-3:
        return None
    tilt, heading = float(np.arccos(end[2] / length)), float(np.arctan2(end[1], end[0]))
    return Capsule(length / 20, length, Pose((end[0] / 2, end[1] / 2, end[2] / 2), (0.0, tilt, heading)))


def _tell_of_heavy_frames(groups: list[list[Part]], file: Description, given: Mapping[str, float]) -> None:
    """Many files keep a link's inertia in a frame of its own. That is sound if the link has no other."""
    total, frames = sum(part.inertia.mass for group in groups for part in group), []
    for group in groups:
        bare = [p for p in group if p.inertia.mass and not (p.shapes or p.visuals or p.name in given)]
        first_solid = next((part for part in group if part.shapes or part.visuals), Part(""))
        frames += bare * (first_solid.inertia.mass > 0.01 * total)
    share = sum(part.inertia.mass for part in frames) / (total or 1)
    if share > HEAVY_FRAMES:
        file.tell(
            f"Links with no shape hold {share:.0%} of the mass; if they are only frames, set them to 0 under masses",
            (part.name for part in sorted(frames, key=lambda part: -part.inertia.mass)),
        )


def _with_direct_mimics(robot: Robot) -> Robot:
    """A joint that mimics a mimic follows the first leader. One whose leader is fixed stays where that puts it."""
    joints = {joint.name: joint for joint in robot.joints}

    def direct(joint: Joint) -> Joint:
        if not joint.mimic:
            return joint
        name, multiplier, offset = joint.mimic
        for _ in joints:
            if name not in joints or not multiplier:
                return replace(joint, servo=NO_SERVO, mimic=None, passive=True, lower=offset, upper=offset)
            if not (mimic := joints[name].mimic):
                return replace(joint, servo=NO_SERVO, mimic=Mimic(name, multiplier, offset), passive=False)
            name, multiplier, offset = mimic.leader, multiplier * mimic.multiplier, offset + multiplier * mimic.offset
        raise InputError(f"joint {joint.name!r} mimics in a circle; one of those joints must lead")

    return robot.with_joints(map(direct, robot.joints))
