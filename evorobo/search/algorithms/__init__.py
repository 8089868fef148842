"""The algorithms by name. Each file has one family, with its settings."""

from evorobo.search.algorithms.aurora import AuroraRecipe
from evorobo.search.algorithms.cma_me import CmaMaeRecipe, CmaMeRecipe
from evorobo.search.algorithms.deep_grid import DeepGridRecipe
from evorobo.search.algorithms.genetic import GeneticRecipe
from evorobo.search.algorithms.map_elites import MapElitesRecipe
from evorobo.search.algorithms.neat import NeatRecipe
from evorobo.search.algorithms.nsga2 import LocalCompetitionRecipe, NoveltyRecipe, Nsga2Recipe
from evorobo.search.algorithms.sail import SailRecipe
from evorobo.search.algorithms.strategies import CmaEsRecipe, RandomRecipe, StrategyRecipe
from evorobo.search.space import Recipe

ALGORITHMS: dict[str, type[Recipe]] = {
    "map-elites": MapElitesRecipe,
    "cma-me": CmaMeRecipe,
    "cma-mae": CmaMaeRecipe,
    "deep-grid": DeepGridRecipe,
    "aurora": AuroraRecipe,
    "sail": SailRecipe,
    "novelty": NoveltyRecipe,
    "local-competition": LocalCompetitionRecipe,
    "nsga2": Nsga2Recipe,
    "genetic": GeneticRecipe,
    "neat": NeatRecipe,
    "es": StrategyRecipe,
    "cma-es": CmaEsRecipe,
    "random": RandomRecipe,
}
