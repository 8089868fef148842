"""Search algorithms and the loop that drives them. Nothing here knows a robot, or touches a file."""

from evorobo.search.archive import Grid
from evorobo.search.base import Algorithm, Elites, Genomes, Scores, State, Task
from evorobo.search.loop import Spent, generations
from evorobo.search.pool import Pool
from evorobo.search.space import Arena, Vectors

__all__ = [
    "Algorithm",
    "Arena",
    "Elites",
    "Genomes",
    "Grid",
    "Pool",
    "Scores",
    "Spent",
    "State",
    "Task",
    "Vectors",
    "generations",
]
