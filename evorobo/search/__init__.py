"""Search algorithms and the loop that drives them. Nothing here knows a robot, or touches a file."""

from evorobo.search.archive import Elites, Grid
from evorobo.search.base import Algorithm, Genomes, Scores, State, Task
from evorobo.search.loop import Spent, generations
from evorobo.search.map_elites import MapElites, MapElitesSettings

__all__ = [
    "Algorithm",
    "Elites",
    "Genomes",
    "Grid",
    "MapElites",
    "MapElitesSettings",
    "Scores",
    "Spent",
    "State",
    "Task",
    "generations",
]
