"""Earlier genomes for an evolution to start from."""

from pathlib import Path

from evorobo.encodings.creature import Genome
from evorobo.errors import InputError
from evorobo.store import RunFolder
from evorobo.store.creatures import CREATURES, CreatureBook

CHAMPION, START = "champion.json", "start.json"
FROM_A_RUN = 16
BEST_BODIES = "SELECT number, MAX(fitness) AS best FROM creatures GROUP BY body ORDER BY best DESC, number LIMIT ?"


def read_genomes(path: Path) -> list[Genome]:
    """Those of a JSON file, which holds one or a list, or the best bodies of a run, with what they learned."""
    if path.is_dir():
        if not RunFolder.open(path).has(CREATURES):
            raise InputError(f"{path} is not a run of evolve: it has no {CREATURES}")
        book = CreatureBook(path / CREATURES)
        genomes = [book[row["number"]].learned for row in book.query(BEST_BODIES, FROM_A_RUN)]
    else:
        values = RunFolder(path.parent).read_json(path.name)
        genomes = [Genome.from_json(each, path) for each in (values if isinstance(values, list) else [values])]
    if not genomes:
        raise InputError(f"{path} holds no genome")
    return genomes
