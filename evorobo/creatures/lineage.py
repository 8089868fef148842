"""Who has lived in an evolution, and which bodies are the best of each niche."""

from collections.abc import Iterable, Sequence

import numpy as np

from evorobo.creatures.database import CreatureDatabase, Record
from evorobo.encodings.morphology import TRAITS
from evorobo.search import Grid

FINALISTS_PER_NICHE = 2
Niche = tuple[int, ...]


class Lineage:
    """A niche is a cell of the first two descriptors, whatever the algorithm makes of them."""

    def __init__(self, database: CreatureDatabase, descriptors: Sequence[str], bins: int) -> None:
        self.database, self.grid = database, Grid(2, bins)
        self.traits = [name for name in descriptors if name in TRAITS]
        self.labels = [*self.traits, "first behaviour", "second behaviour"][:2]
        self.measures: list[Record] = []
        self.bodies: set[str] = set()
        self._niches: dict[Niche, dict[str, Record]] = {}

    def read(self) -> "Lineage":
        self.measures, self.bodies, self._niches = [], set(), {}
        self.admit(self.database.measures())
        return self

    def descriptors(self, row: Record) -> list[float]:
        """The traits come first."""
        return [*(row[name] for name in self.traits), *row["behaviour"]]

    def admit(self, rows: Iterable[Record]) -> None:
        for row in rows:
            self.measures.append(row)
            self.bodies.add(row["body"])
            if row["fitness"] is not None:
                niche = self.grid.coordinates(np.array([*self.descriptors(row), 0][:2], np.float32))
                bodies = self._niches.setdefault(tuple(niche.tolist()), {})
                bodies[row["body"]] = min(bodies.get(row["body"], row), row, key=_rank)

    def niches(self) -> dict[Niche, list[Record]]:
        """For each niche, the fittest creature of each of its bodies, best first."""
        return {niche: sorted(bodies.values(), key=_rank) for niche, bodies in self._niches.items()}

    def milestones(self, number: int, most: int) -> list[int]:
        """Ancestors with different bodies, evenly spread from the founder's to this creature."""
        latest = {(row := self.measures[number])["body"]: number}
        while row["parent"] is not None and row["parent"] < row["number"]:
            latest.setdefault((row := self.measures[row["parent"]])["body"], row["number"])
        line = sorted(latest.values())
        return [line[n] for n in np.unique(np.linspace(0, len(line) - 1, most).round().astype(int))]

    def finalists(self) -> list[int]:
        """Best first. Few come from any one niche, as close relatives tend to fail in PyBullet together."""
        rows = [row for bodies in self.niches().values() for row in bodies[:FINALISTS_PER_NICHE]]
        return [row["number"] for row in sorted(rows, key=_rank)]


def _rank(row: Record) -> tuple[float, int]:
    return -row["fitness"], row["number"]
