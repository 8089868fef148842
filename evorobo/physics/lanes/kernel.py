"""The kernel: whole episodes of a block of robots, or a few ticks of them."""

from dataclasses import dataclass

from evorobo.physics.control import Mind
from evorobo.physics.digest import tally
from evorobo.physics.lanes.data import Block
from evorobo.physics.lanes.tick import advance, report
from evorobo.physics.lanes.tree import Tree
from evorobo.simd import Numbers, Whole, either, span, when
from evorobo.simd.values import least


@dataclass(frozen=True)
class Record:
    """What is kept of each episode. An array that is not wanted has no room."""

    frame_size: Whole
    recent: Numbers  # Enough frames for the sensors' delay, which take turns.
    sums: Numbers  # The digest, while it is made.
    digest: Numbers
    frames: Numbers
    first_tick: Whole  # Of the frames.

    def frame(self, tick: Whole) -> Numbers:
        return self.recent.part(tick * self.frame_size % self.recent.count, self.frame_size)


def play(tree: Tree, block: Block, mind: Mind, record: Record, ticks: Whole, held: Numbers, starts: Whole) -> None:
    """Either the robots start anew and the mind moves them, or they go on from where they are, towards the held angles.

    One kernel does both, so that both round alike.
    """
    for is_new in either(starts):
        if is_new:
            for rows in block.bodies, block.links, block.soles, block.points:
                rows.restart()
            mind.wake()
        else:
            mind.angles.fill(held)
    for tick in span(ticks + 1):
        for _ in when(record.first_tick < tick + 1):
            _note(tree, block, record, tick, ticks)
        for _ in when(tick < ticks):
            for _ in when(starts):
                mind.decide(tick, record.frame(tick - least(tick, mind.delay)))
            advance(tree, block, mind.angles, tick)
    record.digest.fill(record.sums)


def _note(tree: Tree, block: Block, record: Record, tick: Whole, ticks: Whole) -> None:
    report(tree, block, frame := record.frame(tick))
    for _ in when(record.digest.count):
        tally(record.sums, frame, tick, ticks)
    for _ in when(record.frames.count):
        record.frames.part((tick - record.first_tick) * frame.count, frame.count).fill(frame)
