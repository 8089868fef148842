"""One control tick of one block, and the frame that reports it."""

import math

import numpy as np

from evorobo.brains import CONTROL_RATE, Floats
from evorobo.physics import rollout
from evorobo.physics.lanes.contact import feel, find_contacts, lift_off, skim, weigh
from evorobo.physics.lanes.data import WATER, Block, Body, Link, Scratch, Tree
from evorobo.physics.lanes.dynamics import inward, outward
from evorobo.physics.lanes.kinematics import kinematics
from evorobo.physics.lanes.overlap import measure_overlap
from evorobo.physics.lanes.terrain import find_near
from evorobo.simd import WIDTH, Lanes, Mask, cached_kernel, inline, traced


@traced
def _command(link: Link, angle: Lanes) -> None:
    link.target = angle


def _is_calm(link: Link) -> Mask:
    return (abs(link.speed) < rollout.BLOW_UP_SPEED) & (abs(link.target) < math.inf)


@traced
def _is_wild(link: Link) -> Mask:
    return ~_is_calm(link)


@traced
def _void(link: Link, body: Body) -> None:
    body.blown_up = _is_calm(link).select(body.blown_up, 1.0)


@cached_kernel
def advance(tree: Tree, block: Block, scratch: Scratch, angles: Floats, tick: int) -> None:
    """Aims the servos at these angles, (joint, lane), for one tick."""
    body, links, points = block.body[0], block.links, block.points
    for j in range(len(angles)):
        _command(links[j + 1], angles[j])
    near, touching = 0 if tree.terrain == WATER else find_near(tree, block, scratch, 1 / CONTROL_RATE), 0
    for _ in range(tree.substeps):
        touching = find_contacts(tree, block, scratch, near)
        inward(tree, block, scratch)
        outward(tree, block, scratch)
        for k in scratch.touching[:touching]:
            weigh(tree, points[k], links[tree.owner[k]], body)
        kinematics(tree, block)
    for i in range(len(links)):
        lift_off(links[i])
        if _is_wild(links[i]):
            _void(links[i], body)
    for k in scratch.touching[:touching]:
        feel(points[k], links[tree.owner[k]])
    for k in scratch.near[:near]:
        skim(points[k], links[tree.owner[k]], body)
    if tick % tree.overlap_ticks == 0:
        measure_overlap(tree, block)


@inline
def _copy(rows: Floats, count: int, frames: Floats, start: int) -> None:
    for n in range(count):
        for lane in range(min(WIDTH, len(frames))):
            frames[lane, np.uint32(start + n)] = rows[n, lane]


@inline
def report(tree: Tree, block: Block, frames: Floats) -> None:
    """Fills frames (lane, value), which need no rows for spare lanes."""
    body, links = block.body[0], block.links
    _copy(body.position, 3, frames, rollout.POSITION)
    _copy(body.orientation, 4, frames, rollout.ORIENTATION)
    _copy(links[0].velocity, 3, frames, rollout.SPIN)
    _copy(links[0].on_ground, 1, frames, rollout.TORSO_DOWN)
    _copy(body.legs_touch, 1, frames, rollout.LEGS_TOUCH)
    _copy(body.overlap, 1, frames, rollout.OVERLAP)
    _copy(body.energy, 1, frames, rollout.ENERGY)
    _copy(body.blown_up, 1, frames, rollout.BLOWN_UP)
    legs = len(tree.feet)
    for leg in range(legs):
        _copy(links[tree.feet[leg]].in_stance, 1, frames, rollout.FEET + leg)
        _copy(links[tree.feet[leg]].on_ground, 1, frames, rollout.FEET + legs + leg)
    angles = rollout.FEET + 2 * legs
    joints = (frames.shape[1] - angles) // 3
    for j in range(joints):
        _copy(links[j + 1].angle, 1, frames, angles + j)
        _copy(links[j + 1].speed, 1, frames, angles + joints + j)
        _copy(links[j + 1].torque, 1, frames, angles + 2 * joints + j)
