"""The compiled entry points. They read the robot from arrays, so a new robot never recompiles."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.brains import Floats, Think
from evorobo.physics.control import aim, sense
from evorobo.physics.lanes.data import Block, Scratch, Tree
from evorobo.physics.lanes.kinematics import kinematics
from evorobo.physics.lanes.tick import report
from evorobo.simd import WIDTH, cached_kernel, inline

# The tick is called through a pointer. Linked in, each caller's copy would be optimised anew and round differently.
Advance = Callable[[Tree, Block, Scratch, Floats, int], None]


class Mind(NamedTuple):
    """A brain's arrays. Parameters are (block, parameter, lane); keys and landmarks have a row for each lane."""

    wiring: Floats
    parameters: Floats
    sensors: Floats
    memory: Floats
    targets: Floats
    angles: Floats
    ranges: Floats
    landmarks: Floats
    keys: NDArray[np.uint64]
    senses: bool
    noise: float
    delay: int


@inline
def _select(blocks: Block, b: int) -> Block:
    return Block(blocks.body[b], blocks.links[b], blocks.points[b], blocks.hulls[b])


@cached_kernel
def step_blocks(
    advance: Advance, tree: Tree, blocks: Block, scratch: Scratch, angles: Floats, ticks: int, frames: Floats
) -> None:
    """Moves every block on towards its angles (block, joint, lane), and fills frames (robot, value)."""
    for b in range(len(blocks.body)):
        block = _select(blocks, b)
        kinematics(tree, block)
        for tick in range(ticks):
            advance(tree, block, scratch, angles[b], tick)
        report(tree, block, frames[b * WIDTH :])


@inline
def _restart(block: Block, start: Block) -> None:
    block.body[0] = start.body[0]
    for i in range(len(block.links)):
        block.links[i] = start.links[i]
    for k in range(len(block.points)):
        block.points[k] = start.points[k]
    for k in range(len(block.hulls)):
        block.hulls[k] = start.hulls[k]


@cached_kernel
def run_episodes(
    advance: Advance,
    tree: Tree,
    starts: Block,
    block: Block,
    scratch: Scratch,
    think: Think,
    mind: Mind,
    frames: Floats,
) -> None:
    """Fills frames (episode, time, value). Block b begins as starts[b], or as the only one."""
    for b in range(len(mind.parameters)):
        start, first = b % len(starts.body), b * WIDTH
        _restart(block, _select(starts, start))
        mind.memory[:] = mind.targets[:] = 0.0
        for tick in range(frames.shape[1]):
            report(tree, block, frames[first:, tick])
            if tick == frames.shape[1] - 1:
                break
            for lane in range(WIDTH if mind.senses else 0):
                seen = frames[min(first + lane, len(frames) - 1), max(tick - mind.delay, 0)]
                landmark = mind.landmarks[start * WIDTH + lane]
                sense(seen, landmark, mind.noise, mind.keys[first + lane], tick, mind.sensors[:, lane])
            think(tick, mind.wiring, mind.parameters[b], mind.sensors, mind.memory, mind.targets)
            aim(tick, mind.targets, mind.ranges[start], mind.angles)
            advance(tree, block, scratch, mind.angles, tick)
