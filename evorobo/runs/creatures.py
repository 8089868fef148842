"""A finished evolution as Python objects, and as the start of another."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from evorobo.brains import Built
from evorobo.creatures.database import CREATURES, Creature, CreatureDatabase
from evorobo.creatures.genome import Genome
from evorobo.encodings import Kit
from evorobo.errors import InputError
from evorobo.robot import Array
from evorobo.runs.experiment_file import read_stored
from evorobo.runs.results import METRICS, Result
from evorobo.store import SUMMARY, RunFolder, Summary
from evorobo.user_code import UserCode

CHAMPION, START, FINALS = "champion.json", "start.json", "finals.csv"
FROM_A_RUN = 16
BEST_BODIES = "SELECT number, MAX(fitness) AS best FROM creatures GROUP BY body ORDER BY best DESC, number LIMIT ?"


class EvolutionResult(Result):
    @property
    def creatures(self) -> CreatureDatabase:
        """Gives any creature by its number, and answers SQL."""
        return CreatureDatabase(self.folder / CREATURES, self.code)

    @cached_property
    def champion(self) -> Creature:
        return self.creatures[self.summary["champion"]]

    @cached_property
    def kit(self) -> Kit:
        return Kit.parse(read_stored(self.folder)["kit"])

    @property
    def metrics(self) -> dict[str, Array]:
        """Columns with a row for each generation."""
        return self.table(METRICS)

    @cached_property
    def confirmed(self) -> dict[int, Summary]:
        """By a finalist's number, its fitness and its speed in the finals, in the search's own world."""
        walks = (walk for walk in RunFolder(self.folder).read_table(FINALS) if walk["world"] == 0)
        return {walk["creature"]: {"fitness": walk["fitness"], "speed_m_s": walk["confirmed_m_s"]} for walk in walks}

    def built(self, creature: int | None = None) -> Built:
        """The robot, brain and learned genes of the champion, or of another creature."""
        return (self.champion if creature is None else self.creatures[creature]).learned.built(self.kit, self.code)


class Start(NamedTuple):
    genomes: list[Genome]
    kit: dict[str, Any]  # The one that they were grown from, as far as it is known.


def read_start(path: Path, code: UserCode) -> Start:
    """From a JSON file with a genome or a list, or from a run: its champion and best bodies, with what they learned."""
    start = _of_run(RunFolder.open(path), code) if path.is_dir() else _of_file(path, code)
    if not start.genomes:
        raise InputError(f"{path} holds no genome")
    return start


def _of_run(folder: RunFolder, code: UserCode) -> Start:
    if not folder.has(CREATURES):
        raise InputError(f"{folder.path} is not a run of evolve: it has no {CREATURES}")
    run = EvolutionResult(folder.path, code=code)
    numbers = [run.champion.number] if folder.has(SUMMARY) else []
    numbers += [row["number"] for row in run.creatures.query(BEST_BODIES, FROM_A_RUN)]
    return Start([run.creatures[n].learned for n in list(dict.fromkeys(numbers))[:FROM_A_RUN]], run.kit.model_dump())


def _of_file(path: Path, code: UserCode) -> Start:
    values = RunFolder(path.parent).read_json(path.name)
    entries = values if isinstance(values, list) else [values]
    kits = [entry.pop("kit") for entry in entries if isinstance(entry, dict) and "kit" in entry]
    genomes = [Genome.from_json(entry, code, path) for entry in entries]
    return Start(genomes, Kit.parse(kits[0] if kits else {}, path).model_dump())
