"""Names legs that were found, but that are unlikely to walk as the real ones do."""

import numpy as np

from evorobo.robot.anatomy import Limb, hinge_axes, limbs, side_branches
from evorobo.robot.model import Leg, Robot
from evorobo.robot.repair import listed
from evorobo.robot.stance import STRIDE


def doubts_of_legs(robot: Robot) -> list[str]:
    found = limbs(robot, [leg.foot for leg in robot.legs])
    in_legs = {link for leg in range(len(found)) for link in robot.limb_links(leg)}
    findings = {
        "These legs turn side by side, as the halves of a linkage do, but no loop is closed: each walks alone": [
            limb.links[-1] for limb in found if len(found) > 4 and _is_half_a_linkage(robot, limb, found)
        ],
        "These links branch from a leg, as a linkage does, but no loop is closed and the gait leaves them still": [
            link for link in side_branches(robot) if link in in_legs
        ],
        "Left and right legs stand differently; check the limits and the axes of the legs that end in": [
            limb.links[-1] for limb in found if _is_unlike_its_twin(limb, found)
        ],
    }
    doubts = [f"{text}: {listed(robot.links[i].name for i in links)}." for text, links in findings.items() if links]
    if not any(_strides(robot, leg, limb) for leg, limb in zip(robot.legs, found, strict=True)):
        doubts.append("No foot can move forward; check forward, and the joints' axes.")
    return doubts


def _is_half_a_linkage(robot: Robot, limb: Limb, found: list[Limb]) -> bool:
    """The two halves of a five-bar leg bend in one plane, from hips that are close together."""
    axes, gaps = hinge_axes(robot, limb), (np.linalg.norm(other.places[0] - limb.places[0]) for other in found)
    return bool((np.abs(axes @ axes[0]) > 0.99).all() and any(0 < gap < 0.3 * limb.length for gap in gaps))


def _is_unlike_its_twin(limb: Limb, found: list[Limb]) -> bool:
    """Its twin is the leg whose hip mirrors its own."""
    middle = np.mean([each.places[0] for each in found], axis=0)
    mirrored = [(other.places - middle) * (1, -1, 1) + middle for other in found if len(other.links) == len(limb.links)]
    gaps = np.abs(limb.places - mirrored).max(axis=2) / limb.length
    return bool(((gaps[:, 0] < 0.02) & (gaps.max(axis=1) > 0.25)).any())


def _strides(robot: Robot, leg: Leg, limb: Limb) -> bool:
    turns = [dict(leg.swing).get(joint.name, 0.0) for joint in robot.joints]
    return bool(abs(turns @ robot.velocities(leg.foot, limb.toe)[0][:, 0]) > 0.1 * STRIDE * limb.length)
