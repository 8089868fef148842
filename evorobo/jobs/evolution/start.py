"""Earlier genomes for an evolution to start from."""

from pathlib import Path
from typing import Any, NamedTuple

from evorobo.encodings import Kit
from evorobo.encodings.creature import Genome
from evorobo.errors import InputError
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.store import SUMMARY, RunFolder
from evorobo.store.creatures import CREATURES

CHAMPION, START = "champion.json", "start.json"
FROM_A_RUN = 16
BEST_BODIES = "SELECT number, MAX(fitness) AS best FROM creatures GROUP BY body ORDER BY best DESC, number LIMIT ?"


class Start(NamedTuple):
    genomes: list[Genome]
    kit: dict[str, Any]  # The one that they were grown from, as far as it is known.


def with_kit(genome: Genome, kit: Kit) -> dict[str, Any]:
    """All that it takes to grow a creature again."""
    return genome.to_json() | {"kit": kit.model_dump(mode="json")}


def read_start(path: Path) -> Start:
    """From a JSON file with a genome or a list, or from a run: its champion and best bodies, with what they learned."""
    start = _of_run(RunFolder.open(path)) if path.is_dir() else _of_file(path)
    if not start.genomes:
        raise InputError(f"{path} holds no genome")
    return start


def _of_run(folder: RunFolder) -> Start:
    if not folder.has(CREATURES):
        raise InputError(f"{folder.path} is not a run of evolve: it has no {CREATURES}")
    run = EvolutionResult(folder.path)
    numbers = [run.champion.number] if folder.has(SUMMARY) else []
    numbers += [row["number"] for row in run.creatures.query(BEST_BODIES, FROM_A_RUN)]
    return Start([run.creatures[n].learned for n in list(dict.fromkeys(numbers))[:FROM_A_RUN]], run.kit.model_dump())


def _of_file(path: Path) -> Start:
    values = RunFolder(path.parent).read_json(path.name)
    entries = values if isinstance(values, list) else [values]
    kits = [entry.pop("kit") for entry in entries if isinstance(entry, dict) and "kit" in entry]
    return Start(
        [Genome.from_json(entry, path) for entry in entries], Kit.parse(kits[0] if kits else {}, path).model_dump()
    )
