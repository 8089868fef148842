"""The lane engine: articulated-body dynamics with one robot in each lane of a vector register."""

from functools import cache, cached_property
from typing import Any, cast

import numpy as np
from numba import typeof, types
from numpy.typing import NDArray

from evorobo.brains import THINK_SIGNATURE, Brain, Floats
from evorobo.physics.control import joint_ranges, landmarks, sensor_count
from evorobo.physics.engine import POSE_TICKS, Engine, Episode, Stepper
from evorobo.physics.lanes import data
from evorobo.physics.lanes.build import build_blocks, in_lanes
from evorobo.physics.lanes.kernel import Advance, Mind, run_episodes, step_blocks
from evorobo.physics.lanes.tick import advance
from evorobo.physics.lanes.tree import build_scratch, build_tree
from evorobo.physics.rollout import frame_size
from evorobo.robot import Inertia, Link, Robot, World
from evorobo.simd import WIDTH, Rows, pointer


class LaneEngine(Engine):
    name = title = tag = "lanes"
    usual_rate = 180
    threadsafe = True
    batch_size = 1000
    block_size = WIDTH
    chunk_size = 256

    @cached_property
    def tree(self) -> data.Tree:
        return build_tree(self.robots, self.worlds[0], self.rate)

    @cached_property
    def ranges(self) -> Floats:
        return in_lanes(joint_ranges(self.robots))

    @cached_property
    def starts(self) -> data.Block:
        """The robots at rest, as every episode finds them."""
        blocks = build_blocks(self.tree, self.robots, self.worlds, self.rate, self.clearance)
        self.move(blocks, self.ranges[:, 0].copy(), self.settle_ticks)
        blocks.body["energy"] = 0
        return blocks

    def __getstate__(self) -> dict[str, Any]:
        """A worker lays out its own arrays, for its own processor."""
        return {name: value for name, value in vars(self).items() if not hasattr(LaneEngine, name)}

    def move(self, blocks: data.Block, angles: Floats, ticks: int) -> Floats:
        frames = np.empty((len(blocks.body) * WIDTH, frame_size(self.robot, joints=True)), np.float32)
        step_blocks(
            _advance(self.tree.traits is None), self.tree, blocks, build_scratch(self.tree), angles, ticks, frames
        )
        return frames

    def _run(
        self, brain: Brain, parameters: Floats, episode: Episode, keys: NDArray[np.uint64], joints: bool, first: int
    ) -> Floats:
        count, spare = len(parameters), -len(parameters) % WIDTH
        own = slice(first // WIDTH, (first + count + spare) // WIDTH) if len(self.robots) > 1 else slice(0, 1)
        starts = data.Block(*(rows[own] for rows in self.starts))
        mind = Mind(
            wiring=brain.wiring,
            parameters=in_lanes(parameters),
            sensors=np.zeros((sensor_count(self.robot), WIDTH), np.float32),
            memory=np.zeros((brain.memory_size, WIDTH), np.float32),
            targets=np.zeros((len(self.robot.joints), WIDTH), np.float32),
            angles=np.zeros((len(self.robot.joints), WIDTH), np.float32),
            ranges=self.ranges[own],
            landmarks=np.resize(
                landmarks(self.worlds[own.start * WIDTH : own.stop * WIDTH]), (len(starts.body) * WIDTH, 5)
            ),
            keys=np.resize(keys, count + spare),
            senses=brain.senses,
            noise=episode.sensor_noise,
            delay=episode.delay_ticks,
        )
        block = data.Block(*(kind.zeros(rows.shape[1]) for kind, rows in zip(data.KINDS, self.starts, strict=True)))
        frames = np.empty((count, episode.ticks + 1, frame_size(self.robot, joints)), np.float32)
        run_episodes(
            _advance(self.tree.traits is None),
            self.tree,
            starts,
            block,
            build_scratch(self.tree),
            pointer(brain.think, THINK_SIGNATURE),
            mind,
            frames,
        )
        return frames

    def _stepper(self, count: int) -> Stepper:
        return LaneStepper(self, count)


@cache
def _advance(is_plain: bool) -> Advance:
    """Any plain robot's arrays have the same types, which are slow to work out, and so have any other's."""
    tree = build_tree([Robot("lump", (Link("torso", Inertia()),))], World(), LaneEngine.usual_rate)
    tree = tree if is_plain else tree._replace(traits=tree.parent, mimics=tree.pairs)
    examples = tree, data.Block(*(kind.zeros(1) for kind in data.KINDS)), build_scratch(tree)
    return cast(Advance, pointer(advance, types.void(*map(typeof, examples), types.float32[:, ::1], types.int64)))


class LaneStepper(Stepper):
    def __init__(self, engine: LaneEngine, count: int) -> None:
        super().__init__(engine.robot, count)
        self.engine = engine
        self.blocks = self._at_rest(np.arange(-(-count // WIDTH)))
        self._step(np.zeros(self.shape, np.float32), ticks=0)

    def _at_rest(self, numbers: NDArray[np.intp]) -> data.Block:
        """New copies of the blocks of these numbers."""
        pairs = list(zip(data.KINDS, self.engine.starts, strict=True))
        blocks = data.Block(*(kind.zeros(len(numbers), rows.shape[1]) for kind, rows in pairs))
        for rows, start in zip(blocks, self.engine.starts, strict=True):
            _values(rows)[:] = _values(start)[numbers % len(start)]
        return blocks

    def _reset(self, which: NDArray[np.bool_], pose: Floats | None) -> None:
        lanes = in_lanes(which)[:, None, :]
        numbers = np.flatnonzero(lanes.any(axis=(1, 2)))
        fresh = self._at_rest(numbers)
        if pose is not None:
            self.engine.move(fresh, in_lanes(pose)[numbers], POSE_TICKS)
            fresh.body["energy"] = 0
        for rows, start in zip(self.blocks, fresh, strict=True):
            _values(rows)[numbers] = np.where(lanes[numbers], _values(start), _values(rows)[numbers])
        self._step(np.zeros(self.shape, np.float32), ticks=0)

    def _step(self, angles: Floats, ticks: int = 1) -> None:
        self.latest = self.engine.move(self.blocks, in_lanes(angles), ticks)

    def frames(self) -> Floats:
        return self.latest[: self.count]


def _values(rows: Rows) -> Floats:
    """As (block, value, lane)."""
    values = rows.view(np.float32)
    return values.reshape(len(rows), values.shape[1] // WIDTH, WIDTH)
