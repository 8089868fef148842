"""One control tick of one block, and the frame that reports it."""

import math

from evorobo.brains import CONTROL_RATE, Floats
from evorobo.physics import rollout
from evorobo.physics.lanes.contact import feel, lift_off
from evorobo.physics.lanes.data import WATER, Block, Body, Link, Scratch, Tree
from evorobo.physics.lanes.dynamics import inward, outward
from evorobo.physics.lanes.kinematics import kinematics
from evorobo.physics.lanes.overlap import measure_overlap
from evorobo.physics.lanes.terrain import find_near
from evorobo.simd import Lanes, cached_kernel, inline, traced


@traced
def _command(link: Link, body: Body, angle: Lanes) -> None:
    link.target = angle
    body.blown_up = (abs(angle) < math.inf).select(body.blown_up, 1.0)


@traced
def _check_speed(link: Link, body: Body) -> None:
    body.blown_up = (abs(link.speed) < rollout.BLOW_UP_SPEED).select(body.blown_up, 1.0)


@cached_kernel
def advance(tree: Tree, block: Block, scratch: Scratch, angles: Floats, tick: int) -> None:
    """Aims the servos at these angles, (joint, lane), for one tick."""
    for j in range(len(angles)):
        _command(block.links[j + 1], block.body[0], angles[j])
    if tree.terrain != WATER:
        find_near(tree, block, scratch, 1 / CONTROL_RATE)
    for _ in range(tree.substeps):
        inward(tree, block, scratch)
        outward(tree, block, scratch)
        kinematics(tree, block)
    for i in range(len(block.links)):
        _check_speed(block.links[i], block.body[0])
        lift_off(block.links[i])
        for n in range(scratch.first_near[i], scratch.first_near[i + 1]):
            feel(block.points[scratch.near[n]], block.links[i])
    if tick % tree.overlap_ticks == 0:
        measure_overlap(tree, block)


@inline
def report(tree: Tree, block: Block, lane: int, frame: Floats) -> None:
    body, links = block.body[0], block.links
    for axis in range(3):
        frame[rollout.POSITION + axis] = body.position[axis, lane]
        frame[rollout.SPIN + axis] = links[0].velocity[axis, lane]
    for axis in range(4):
        frame[rollout.ORIENTATION + axis] = body.orientation[axis, lane]
    frame[rollout.TORSO_DOWN] = links[0].on_ground[0, lane]
    frame[rollout.LEGS_TOUCH] = body.legs_touch[0, lane]
    frame[rollout.OVERLAP] = body.overlap[0, lane]
    frame[rollout.ENERGY] = body.energy[0, lane]
    frame[rollout.BLOWN_UP] = body.blown_up[0, lane]
    for leg in range(len(tree.feet)):
        frame[rollout.FEET + leg] = links[tree.feet[leg]].on_ground[0, lane]
    angles = rollout.FEET + len(tree.feet)
    joints = (len(frame) - angles) // 3
    for j in range(joints):
        frame[angles + j] = links[j + 1].angle[0, lane]
        frame[angles + joints + j] = links[j + 1].speed[0, lane]
        frame[angles + 2 * joints + j] = links[j + 1].torque[0, lane]
