"""Records a page's motions in the reference engine, spread over the workers."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from evorobo.brains import Brain
from evorobo.jobs.runner import Runner
from evorobo.jobs.workers import Team
from evorobo.physics import Engine, Episode, Reference
from evorobo.report.reel import Data, Reel
from evorobo.report.walks import Walk
from evorobo.robot import Robot, World
from evorobo.search import Genomes
from evorobo.tasks import Measure

Take = Callable[[], Sequence[Walk]]  # A worker's piece of work.


@dataclass(frozen=True)
class Studio:
    runner: Runner
    team: Team
    motions: int  # The most gaits or creatures to record of a run.
    reel: Reel = field(default_factory=Reel)

    def record(self, takes: Sequence[Take]) -> Iterator[Walk]:
        """One at a time, as the frames of many long walks would not fit in memory."""
        with self.runner.progress("Recording", len(takes)) as advance:
            for done, made in enumerate(self.team.map(operator.call, takes), 1):
                yield from made
                advance(done, f"in {Reference.title}")

    def gaits(
        self, numbers: Sequence[int], takes: Sequence[Take], in_any_direction: bool, score: Measure | None
    ) -> Data:
        """Records them onto the reel. By gait, `recorded` has its motion, and `confirmed` what it scores there."""
        recorded, confirmed = {}, {}
        for gait, walk in zip(numbers, self.record(takes), strict=True):
            recorded[gait] = self.reel.add(walk._replace(title=f"Gait {gait}", in_any_direction=in_any_direction))
            if score:
                confirmed[gait] = score(walk.rollout)[0]
        return {"recorded": recorded, "confirmed": confirmed}


def takes(robot: Robot, world: World, brain: Brain, genomes: Genomes, episode: Episode) -> list[Take]:
    """An episode for each genome, in blocks that cost no more than one."""
    size = Reference.block_size
    return [partial(_walks, robot, world, brain, genomes[n : n + size], episode) for n in range(0, len(genomes), size)]


def _walks(robot: Robot, world: World, brain: Brain, genomes: Genomes, episode: Episode) -> list[Walk]:
    rollout = _engine(robot, world).run(brain, genomes, episode, joints=True)
    return [Walk("", robot, world, rollout[n : n + 1]) for n in range(len(genomes))]


@lru_cache(1)
def _engine(robot: Robot, world: World) -> Engine:
    """A worker keeps it, as letting the robot settle takes almost half as long as an episode."""
    return Reference(robot, world)
