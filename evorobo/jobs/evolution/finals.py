"""PyBullet picks the champion, and then measures it afresh."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np
from pydantic import Field

from evorobo.jobs.evolution.life import Habitat
from evorobo.jobs.runner import Runner
from evorobo.physics import Reference, Rollout
from evorobo.robot import World
from evorobo.settings import Settings
from evorobo.store import RunFolder, Summary
from evorobo.store.creatures import Creature
from evorobo.tasks.locomotion import judge
from evorobo.tasks.pace import LONG_SECONDS

FRICTION_SPREAD = 0.05
FIRST_FRESH_WORLD = 3  # World 0 is the search's own.


class Finals(Settings):
    finalists: int = Field(16, ge=1, le=1000)
    fresh_episodes: int = Field(4, ge=1, le=1000)
    seconds: float = Field(LONG_SECONDS, ge=1, le=600)  # Of each episode, so that a gait must last to win.

    def hold(
        self, finalists: Sequence[Creature], habitat: Habitat, folder: RunFolder, runner: Runner
    ) -> tuple[Creature, Summary]:
        tag = "-".join(str(creature.number) for creature in finalists)  # An extended run has other finalists.
        trial = partial(self._trial, habitat)
        champion, rows = contest(finalists, lambda label, cases: runner.rows(label, trial, cases, folder, tag))
        folder.write_table("finals.csv", rows)
        cases = [(champion, FIRST_FRESH_WORLD + n) for n in range(self.fresh_episodes)]
        fresh = runner.rows("Champion", trial, cases, folder, tag)
        confirmed, sustained = (
            float(np.median([row[key] for row in fresh])) for key in ("confirmed_m_s", "sustained_m_s")
        )
        speeds = {"best_m_s": champion.speed_m_s, "confirmed_m_s": confirmed, "sustained_m_s": sustained}
        kept = confirmed / champion.speed_m_s if champion.speed_m_s else None
        scores = [row["fitness"] for row in fresh if row["fitness"] is not None]
        fitness = {"best_fitness": champion.fitness, "confirmed_fitness": float(np.median(scores)) if scores else None}
        named = {"champion": champion.number, "confirmed_by": Reference.name}
        return champion, named | fitness | speeds | {"kept": kept}

    def _trial(self, habitat: Habitat, case: tuple[Creature, int]) -> Summary:
        creature, variant = case
        robot, brain, genes = creature.learned.built(habitat.kit)
        episode = habitat.episode.model_copy(update={"seconds": max(self.seconds, habitat.episode.seconds)})
        world = _varied(habitat.world, np.random.default_rng([habitat.seed, variant])) if variant else habitat.world
        whole = Reference(robot, world).run(brain, genes[None], episode, seeds=np.array([variant]), joints=True)
        start = Rollout(whole.frames[:, : habitat.episode.ticks + 1], whole.legs)
        fitness = float(judge(whole, habitat.fitness, robot)[0])
        return {
            "creature": creature.number,
            "world": variant,
            "searched_m_s": creature.speed_m_s,
            "fitness": None if np.isnan(fitness) else fitness,
            "confirmed_m_s": 0.0 if start.blown_up[0] else float(habitat.pace(start)[0]),
            "sustained_m_s": 0.0 if whole.blown_up[0] else float(habitat.pace(whole)[0]),
        }


def contest(
    finalists: Sequence[Creature], walk: Callable[[str, list[tuple[Creature, int]]], list[Summary]]
) -> tuple[Creature, list[Summary]]:
    """The one whose worst of three walks is best. After the first, a quarter at a time go on, if they can still win."""
    rows = heats = walk("Heats", [(creature, 0) for creature in finalists])
    waiting, quarter = sorted(finalists, key=lambda creature: -_lowest(creature, heats)), -(-len(finalists) // 4)
    tried: list[Creature] = []
    while waiting:
        tried, waiting = tried + waiting[:quarter], waiting[quarter:]
        rows = heats + walk("Finals", list(product(tried, range(1, FIRST_FRESH_WORLD))))
        champion = max(tried, key=partial(_lowest, rows=rows))
        waiting = [creature for creature in waiting if _lowest(creature, heats) > _lowest(champion, rows)]
    return champion, rows


def _lowest(creature: Creature, rows: list[Summary]) -> float:
    scores = (row["fitness"] for row in rows if row["creature"] == creature.number)
    return float(min(-np.inf if score is None else score for score in scores))


def _varied(world: World, rng: np.random.Generator) -> World:
    """With slightly different friction and, on rough ground, other bumps."""
    return world.with_grip(rng.uniform(1 - FRICTION_SPREAD, 1 + FRICTION_SPREAD)).reshuffled(
        int(rng.integers(2, 2**31))
    )
