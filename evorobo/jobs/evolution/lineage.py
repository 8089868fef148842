"""The state of an evolution between generations. It is rebuilt from the book of creatures, so resuming is exact."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from evorobo.encodings import Kit
from evorobo.encodings.creature import Genome
from evorobo.encodings.morphology import Trait
from evorobo.jobs.evolution.life import Birth
from evorobo.search import Grid
from evorobo.search.populations import LightAndFit, Member, Niches, Population, ProtectedYoung
from evorobo.store.creatures import TRAITS, Creature, CreatureBook, Record

FINALISTS_PER_NICHE = 2


class Lineage:
    def __init__(
        self, book: CreatureBook, kit: Kit, search: str, size: int, descriptors: Sequence[Trait], grid: Grid
    ) -> None:
        populations: dict[str, Population] = {
            "map-elites": Niches(grid),
            "generational": ProtectedYoung(size),
            "nsga2": LightAndFit(size, self.mass),
        }
        self.book, self.kit, self.descriptors, self.grid = book, kit, descriptors, grid
        self.population = populations[search]
        self.newborn: dict[int, Creature] = {}  # Not yet in the book.
        self.masses: dict[str, float] = {}
        self.measures: list[Record] = []
        self.bodies: set[str] = set()
        self.latest = book.latest()
        for _, generation in groupby(book.measures(), lambda row: row["generation"]):
            self._admit(list(generation))

    def _admit(self, rows: list[Record]) -> None:
        self.measures += rows
        self.bodies |= {row["body"] for row in rows}
        self.population.add(
            [
                Member(row["number"], row["fitness"], tuple(row[name] for name in self.descriptors), row["body_born"])
                for row in rows
                if row["fitness"] is not None
            ]
        )

    def mass(self, number: int) -> float:
        body = self.measures[number]["body"]
        if body not in self.masses:
            creature = self.newborn.get(number) or self.book[number]
            self.masses[body] = round(creature.genome.body.grown(self.kit).robot.mass, 6)
        return self.masses[body]

    def births(self, episodes: Sequence[int], founders: int, given: Sequence[Genome], seed: int) -> list[Birth]:
        """The next generation, with a creature for each number of episodes. Founders are given, or else random."""
        generation, first = self.latest["generation"] + 1, len(self.measures)
        births = [Birth(first + n, generation, count) for n, count in enumerate(episodes)]
        if first < founders or not self.population.survivors():
            return [
                birth._replace(given=given[birth.number]) if birth.number < len(given) else birth for birth in births
            ]
        numbers = self.population.parents(2 * len(births), np.random.default_rng([seed, generation]))
        parents = {number: self.book[number] for number in set(numbers)}
        return [
            birth._replace(parents=tuple(parents[p] for p in numbers[2 * n : 2 * n + 2]))
            for n, birth in enumerate(births)
        ]

    def record(self, creatures: Sequence[Creature], seconds: float) -> None:
        self.newborn = {creature.number: creature for creature in creatures}
        self._admit([creature.measures() for creature in creatures])
        survivors = [self.measures[number] for number in self.population.survivors()]
        fitness = [row["fitness"] for row in survivors]
        shapes = np.array([[row[name] for name in TRAITS] for row in survivors])
        self.latest = {
            "generation": creatures[0].generation,
            "evaluations": self.latest["evaluations"] + sum(creature.episodes for creature in creatures),
            "challenges": self.latest["challenges"] + sum(creature.challenges for creature in creatures),
            "search_seconds": round(seconds, 3),
            "creatures": len(self.measures),
            "bodies": len(self.bodies),
            "survivors": len(survivors),
            "best_fitness": max(fitness, default=None),
            "median_fitness": float(np.median(fitness)) if survivors else None,
            "diversity": float(np.sqrt(shapes.var(axis=0).sum())) if survivors else None,
        }
        self.book.add(creatures, self.latest)

    def niches(self) -> dict[tuple[int, ...], list[Record]]:
        """For each niche, the fittest creature of each of its bodies, best first."""
        ranked = sorted((row for row in self.measures if row["fitness"] is not None), key=lambda row: -row["fitness"])
        niches: dict[tuple[int, ...], dict[str, Record]] = {}
        for row in ranked:
            cell = self.grid.coordinates(np.array([row[name] for name in self.descriptors]))
            niches.setdefault(tuple(cell.tolist()), {}).setdefault(row["body"], row)
        return {cell: list(bodies.values()) for cell, bodies in niches.items()}

    def milestones(self, number: int, most: int) -> list[Creature]:
        """Ancestors with different bodies, evenly spread from the founder's to this creature."""
        line = list({creature.body: creature for creature in self.book.ancestry(number)}.values())
        line.sort(key=lambda creature: creature.number)
        return [line[n] for n in np.unique(np.linspace(0, len(line) - 1, most).round().astype(int))]

    def finalists(self, count: int) -> list[Creature]:
        """Few from any one niche, as close relatives tend to fail in PyBullet together."""
        rows = [row for bodies in self.niches().values() for row in bodies[:FINALISTS_PER_NICHE]]
        return [self.book[row["number"]] for row in sorted(rows, key=lambda row: -row["fitness"])[:count]]
