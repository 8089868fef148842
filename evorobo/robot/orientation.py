"""Works out which axes of a robot's file are up and forward, from its legs, its symmetry and its names."""

import re

import numpy as np

from evorobo.robot.anatomy import AXES, Limb, hinge_axes
from evorobo.robot.geometry import Array, outline
from evorobo.robot.model import Robot

ENDS = {"front": 1, "fore": 1, "forward": 1, "rear": -1, "hind": -1, "back": -1}
SIDES = {"left": 1, "right": -1}
# In a code such as FL or RH, one letter is the end and the other the side. R is both rear and right.
CODES = {"l": (0, 1), "r": (0, -1)} | {
    code: (ahead, left)
    for end, ahead in {"f": 1, "m": 0, "c": 0, "h": -1, "b": -1, "r": -1}.items()
    for side, left in {"l": 1, "r": -1}.items()
    for code in (end + side, side + end)
}


def guess_up(robot: Robot, found: list[Limb]) -> str:
    """It is z, unless the hips lie level across another axis, and the limbs hang along it or sprawl around it.

    Legs that point up z are more likely folded than the robot upside down, unless their names say so too.
    """
    if not found:
        return "z"
    hips, spans = np.array([limb.places[0] for limb in found]), np.array([limb.span / limb.length for limb in found])
    spreads, (ahead, left) = np.ptp(hips, axis=0), _named_directions(robot, found)
    if (spans[:, 2] > 0.5).all() and np.cross(ahead, left)[2] < -0.5:
        return "-z"
    for name in "y", "-y", "x", "-x":
        axis = AXES[name]
        sprawl = len(found) > 3 and (spans @ axis).mean() < 0.05 and all(_sprawls(robot, limb, axis) for limb in found)
        outward = ((hips - hips.mean(axis=0)) * spans).sum(axis=1) > 0
        if ((spans @ axis < -0.5).all() or (sprawl and outward.all())) and abs(spreads @ axis) < 0.2 * spreads.max():
            return name
    return "z"


def guess_forward(robot: Robot, legs: list[Limb], up: str) -> tuple[str, str]:
    """The axis, and the evidence for it. The surest evidence that there is decides."""
    level = [name for name in "xyz" if name not in up]
    if not legs:
        return level[0], ""
    ahead, left = _named_directions(robot, legs)
    axes = np.concatenate([hinge_axes(robot, limb) for limb in legs])
    for named in ahead, np.cross(left, AXES[up]):
        axis = max((sign + name for name in level for sign in ("", "-")), key=lambda name: named @ AXES[name])
        if named @ AXES[axis] > 0.5 and (np.abs(axes @ AXES[axis]) < 0.9).any():  # Some hinge must swing that way.
            return axis, "by the names of its legs"
    findings = (
        (_across_hinges(robot, legs, up, level), "by the way its legs bend"),
        (_mirror(legs, level), "by its symmetry"),
        (_longer(legs, level), "by where its hips are"),
        (level[0], "for want of any sign"),
    )
    axis, evidence = next(finding for finding in findings if finding[0])
    if len(legs) == 2 and abs(toes := _toes_ahead(robot, legs, AXES[axis])) > 0.03:
        return "-" * (toes < 0) + axis, f"{evidence} and its toes point"
    return axis, f"{evidence}; if it faces the other way, set forward"


def _sprawls(robot: Robot, limb: Limb, up: Array) -> bool:
    """Whether it swings about an upright hip, and reaches out from it."""
    out = np.linalg.norm(np.cross(limb.span, up))
    return bool(abs(hinge_axes(robot, limb)[0] @ up) > 0.7 and out > 0.3 * limb.length)


def _named_directions(robot: Robot, legs: list[Limb]) -> tuple[Array, Array]:
    """Forward and left, from the hips of the legs that are named so. Either is zero if the names do not part them."""
    hips, directions = np.array([limb.places[0] for limb in legs]), []
    for signs in np.array([_named_place(robot, limb) for limb in legs]).T:
        near, far = hips[signs > 0], hips[signs < 0]
        way = near.mean(axis=0) - far.mean(axis=0) if len(near) and len(far) else np.zeros(3)
        is_clear = way.any() and (near @ way).min() > (far @ way).max()
        directions.append(way / np.linalg.norm(way) if is_clear else np.zeros(3))
    return directions[0], directions[1]


def _named_place(robot: Robot, limb: Limb) -> tuple[int, int]:
    """1 for front and -1 for rear; 1 for left and -1 for right. The first name that says anything counts."""
    for name in (name for i in limb.links for name in (robot.joints[i - 1].name, robot.links[i].name)):
        words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
        ahead, left = (next((n for key, n in each.items() if key in name.lower()), 0) for each in (ENDS, SIDES))
        coded = next((CODES[word] for word in words if word in CODES), (0, 0))
        if ahead or left or any(coded):
            return ahead or coded[0] * (not left), left or coded[1]
    return 0, 0


def _across_hinges(robot: Robot, legs: list[Limb], up: str, level: list[str]) -> str:
    """An upright leg has more hinges that swing it forward than hinges that swing it sideways."""
    if any(_sprawls(robot, limb, AXES[up]) for limb in legs):
        return ""
    axes = np.concatenate([hinge_axes(robot, limb) for limb in legs])
    first, second = ((np.abs(axes @ AXES[name]) > 0.9).sum() for name in level)
    if len(legs) > 2 and (np.abs(axes @ AXES[up]) > 0.9).sum() > first + second:
        first, second = second, first  # Its legs are drawn splayed flat, about hips that lie along the body.
    return level[0] if second > 1.4 * first else level[1] if first > 1.4 * second else ""


def _mirror(legs: list[Limb], level: list[str]) -> str:
    """The one axis that has the hips in pairs to its left and right, and none on it."""
    hips = np.array([limb.places[0] for limb in legs])
    hips -= hips.mean(axis=0)
    near, found = 0.1 * np.linalg.norm(hips, axis=1).max(), []
    for name, across in zip(level, level[::-1], strict=True):
        mirrored = hips - 2 * np.outer(hips @ AXES[across], AXES[across])
        gaps = np.linalg.norm(hips[:, None] - mirrored, axis=2)
        found += [name] * bool((gaps.min(axis=1) < near).all() and (np.diag(gaps) > near).all())
    return found[0] if len(found) == 1 else ""


def _longer(legs: list[Limb], level: list[str]) -> str:
    """More than two pairs of legs stand in two rows. Otherwise the body is longer than it is wide."""
    hips = np.array([[limb.places[0] @ AXES[name] for name in level] for limb in legs])
    first, second = np.abs(hips - hips.mean(axis=0)).std(axis=0) if len(legs) > 4 else np.ptp(hips, axis=0)
    first, second = (second, first) if len(legs) == 2 else (first, second)
    if abs(first - second) < 0.02 * np.ptp(hips):
        return ""
    return level[1] if second > 1.3 * first else level[0] if first > 1.3 * second else ""


def _toes_ahead(robot: Robot, legs: list[Limb], forward: Array) -> float:
    """How far the middle of a flat sole is ahead of its ankle, as a share of the leg's length."""
    foot = legs[0].links[-1]
    points = outline(robot.links[foot].shapes)[0] @ robot.standing[1][foot].T @ forward
    has_sole = len(legs[0].links) > 3 and points.min() < 0 < points.max()
    return float(points.min() + points.max()) / 2 / legs[0].length if has_sole else 0.0
