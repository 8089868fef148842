"""The user's own algorithm, with a clear message for whatever it gets wrong."""

from dataclasses import replace
from typing import Any

import numpy as np

from evorobo.errors import InputError
from evorobo.search.base import Algorithm, Elites, Genomes, Indices, Scores, State
from evorobo.search.config import AlgorithmConfig
from evorobo.search.space import Arena, Vectors
from evorobo.settings import UsersPart
from evorobo.user_code import UserFunction


class HalfToldError(InputError):
    """The algorithm failed while it changed its state, so that must not be saved."""


class UsersAlgorithmConfig(UsersPart, AlgorithmConfig):
    def extra(self) -> str | None:
        return getattr(self.own.function, "needs", None)

    def build(self, arena: Arena) -> Algorithm:
        return UsersAlgorithm(self.own, arena, self.options)


class UsersAlgorithm(Algorithm):
    def __init__(self, maker: UserFunction, arena: Arena, options: dict[str, Any]) -> None:
        self.maker, self.space, self.own = maker, arena.space, maker(arena, **options)
        maker.require(self.own, "batch_size", "ask", "contenders", "tell", "elites", "state", "restore")
        self.batch_size = self.own.batch_size
        if not isinstance(self.batch_size, int) or self.batch_size < 1:
            raise InputError(f"{maker.label}.batch_size must be a whole number above 0, got {self.batch_size!r}")
        if not self.state():
            raise InputError(
                f"the algorithm {maker.label} saves nothing, so it could not resume; name its state in `saves`"
            )

    def _call(self, method: str, *arguments: Any) -> Any:
        return replace(self.maker, label=f"{self.maker.label}.{method}", function=getattr(self.own, method))(*arguments)

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        genomes = np.asarray(self._call("ask", count, rng))
        if genomes.shape != (count, self.space.genes) or genomes.dtype.kind != "f":
            raise InputError(
                f"{self.maker.label}.ask gave shape {genomes.shape}; give floats of shape {count, self.space.genes}"
            )
        if not (((genomes >= 0) & (genomes <= 1)) if isinstance(self.space, Vectors) else np.isfinite(genomes)).all():
            raise InputError(f"{self.maker.label}.ask gave a gene that is NaN, or outside 0 to 1")
        return genomes

    def start(self, genomes: Genomes, scores: Scores, rng: np.random.Generator) -> None:
        self._call("start", genomes, scores, rng)

    def contenders(self, scores: Scores) -> Indices:
        return np.asarray(self._call("contenders", scores), int)

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        try:
            self._call("tell", genomes.copy(), Scores(*(part.copy() for part in scores)))
        except InputError as error:
            raise HalfToldError(error) from error

    def elites(self) -> Elites:
        elites = self._call("elites")
        if (
            not isinstance(elites, Elites)
            or [np.ndim(part) for part in elites] != [2, 1, 2]
            or len(set(map(len, elites))) > 1
        ):
            raise InputError(f"{self.maker.label}.elites must return an Elites, as Pool.elites does")
        return elites

    def state(self) -> State:
        state = dict(self._call("state"))
        if unfit := [name for name, value in state.items() if np.asarray(value).dtype == object]:
            raise InputError(f"{self.maker.label} saves {unfit[0]}, which is no number or array")
        return state

    def restore(self, state: State) -> None:
        self._call("restore", state)
