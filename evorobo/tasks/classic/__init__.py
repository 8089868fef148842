"""The field's classic benchmarks, by name."""

from evorobo.tasks.classic.base import Benchmark
from evorobo.tasks.classic.functions import Arm, Rosenbrock, Sphere, Zdt1
from evorobo.tasks.classic.maze import Maze
from evorobo.tasks.classic.poles import BlindDoublePole, DoublePole
from evorobo.tasks.classic.xor import Xor

__all__ = ["BENCHMARKS", "Arm", "Rosenbrock", "Sphere", "Zdt1"]

BENCHMARKS: dict[str, type[Benchmark]] = {
    "arm": Arm,
    "sphere": Sphere,
    "rosenbrock": Rosenbrock,
    "zdt1": Zdt1,
    "xor": Xor,
    "maze": Maze,
    "double-pole": DoublePole,
    "blind-double-pole": BlindDoublePole,
}
