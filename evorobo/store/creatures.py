"""Every creature of an evolution, in SQLite. A generation is one transaction, so the file is also the checkpoint."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

from evorobo.encodings.creature import Genome
from evorobo.encodings.morphology import Trait
from evorobo.errors import InputError
from evorobo.parsing import parse_json

CREATURES = "creatures.sqlite"
TRAITS: tuple[Trait, ...] = get_args(Trait)
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS creatures (
    number INTEGER PRIMARY KEY, generation INTEGER, parent INTEGER, mate INTEGER, body_born INTEGER, body TEXT,
    fitness REAL, speed_m_s REAL, episodes INTEGER, challenges INTEGER, {", ".join(f"{name} REAL" for name in TRAITS)},
    genome TEXT, learned TEXT
);
CREATE TABLE IF NOT EXISTS generations (
    generation INTEGER PRIMARY KEY, evaluations INTEGER, challenges INTEGER, search_seconds REAL, creatures INTEGER,
    bodies INTEGER, survivors INTEGER, best_fitness REAL, median_fitness REAL, diversity REAL
);
"""
Record = dict[str, Any]


class Creature(NamedTuple):
    number: int
    generation: int
    parent: int | None
    mate: int | None
    body_born: int  # The generation since which its line has had this body.
    body: str  # The body's fingerprint.
    fitness: float | None  # None if its episodes were void.
    speed_m_s: float | None
    episodes: int
    challenges: int
    traits: dict[Trait, float]
    genome: Genome  # As it was born.
    learned: Genome  # With the brain that earned its fitness.

    def measures(self) -> Record:
        row = self._asdict() | {**self.traits}
        return {name: row[name] for name in MEASURES}


GENOMES = "genome", "learned"
MEASURES = *(name for name in Creature._fields if name not in ("traits", *GENOMES)), *TRAITS


@dataclass(frozen=True)
class CreatureBook:
    path: Path

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as connection, connection:
                connection.row_factory = sqlite3.Row
                yield connection
        except sqlite3.DatabaseError as error:
            raise InputError(f"cannot use {self.path}: {error}") from None

    def latest(self) -> Record:
        """The last generation's row. A new book gets its tables here."""
        with self._transaction() as connection:
            connection.executescript(SCHEMA)
        return [{"generation": -1, "evaluations": 0, "challenges": 0, "search_seconds": 0.0}, *self.generations()][-1]

    def query(self, sql: str, *values: object) -> list[Record]:
        with self._transaction() as connection:
            return list(map(dict, connection.execute(sql, values)))

    def add(self, creatures: Sequence[Creature], generation: Record) -> None:
        with self._transaction() as connection:
            for table, row in [*(("creatures", _row(creature)) for creature in creatures), ("generations", generation)]:
                connection.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)

    def generations(self) -> list[Record]:
        return self.query("SELECT * FROM generations ORDER BY generation")

    def measures(self) -> list[Record]:
        """Of every creature, without the genomes."""
        return self.query(f"SELECT {', '.join(MEASURES)} FROM creatures ORDER BY number")

    def __getitem__(self, number: int) -> Creature:
        rows = self.query("SELECT * FROM creatures WHERE number = CAST(? AS INTEGER)", str(number))
        if not rows:
            (row,) = self.query("SELECT MAX(number) AS last FROM creatures")
            raise InputError(f"no creature {number}; choose from 0 to {row['last']}")
        row = rows[0]
        genomes = {key: Genome.from_json(parse_json(row.pop(key), self.path), self.path) for key in GENOMES}
        traits = {name: row.pop(name) for name in TRAITS}
        return Creature(**row, traits=traits, genome=genomes["genome"], learned=genomes["learned"])

    def ancestry(self, number: int) -> list[Creature]:
        """The line of first parents, from the founder to this creature."""
        line = [self[number]]
        while line[-1].parent is not None:
            line.append(self[line[-1].parent])
        return line[::-1]


def _row(creature: Creature) -> Record:
    return creature.measures() | {key: json.dumps(getattr(creature, key).to_json()) for key in GENOMES}
