"""A genetic algorithm, on one island or on a ring of them."""

from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evorobo.errors import InputError
from evorobo.search import selection, variation
from evorobo.search.base import Algorithm, Array, Elites, Genomes, Indices, Scores
from evorobo.search.pool import Pool
from evorobo.search.space import Arena, Recipe, Vary, Vectors

CROSSOVERS: dict[str, Vary] = {
    "uniform": variation.uniform,
    "one-point": partial(variation.at_points, points=1),
    "two-point": partial(variation.at_points, points=2),
    "sbx": variation.sbx,
    "none": lambda parents, mates, rng: parents,
}
FOR_VECTORS = "crossover", "crossover_rate", "mutation", "mutation_rate", "sigma"


class GeneticRecipe(Recipe):
    population: int = Field(100, ge=2, le=100_000)  # On each island.
    selection: Literal["tournament", "rank", "roulette", "truncation"] = "tournament"
    tournament_size: int = Field(3, ge=1, le=1000)
    truncation_share: float = Field(0.25, gt=0, le=1)
    replacement: Literal["generational", "steady-state"] = "generational"
    elitism: int = Field(2, ge=0)  # Generational: the best so many stay.
    births: int = Field(8, ge=1)  # Steady state: so many children at a time, each to replace the worst if better.
    crossover: Literal["uniform", "one-point", "two-point", "sbx", "none"] = "uniform"
    crossover_rate: float = Field(0.7, ge=0, le=1)
    mutation: Literal["gaussian", "polynomial", "self-adaptive"] = "gaussian"
    mutation_rate: float = Field(0.15, gt=0, le=1)
    sigma: float = Field(0.1, gt=0)  # In spreads.
    islands: int = Field(1, ge=1, le=1000)
    migrants: int = Field(2, ge=1)
    migration_interval: int = Field(10, ge=1)  # Batches.

    @model_validator(mode="after")
    def _some_are_born(self) -> Self:
        unused = {"polynomial": ("sigma", "mutation_rate"), "self-adaptive": ("mutation_rate",)}.get(self.mutation, ())
        if given := [key for key in unused if self._is_changed(key)]:
            raise InputError(f"the mutation {self.mutation} has no {given[0]}")
        if self.replacement == "generational" and self.elitism >= self.population:
            raise InputError(f"elitism {self.elitism} leaves no room for children in a population of {self.population}")
        return self

    def _is_changed(self, key: str) -> bool:
        return bool(getattr(self, key) != GeneticRecipe.model_fields[key].default)

    def build(self, arena: Arena) -> "Genetic":
        for key in FOR_VECTORS:
            if self._is_changed(key):
                arena.vectors(f"a choice of {key}")
        return Genetic(self, arena)


class Genetic(Algorithm):
    """Each member's own step size rides in its pool's `extra`."""

    saves = "islands", "generation"

    def __init__(self, recipe: GeneticRecipe, arena: Arena) -> None:
        self.recipe, self.space, self.generation = recipe, arena.space, 0
        births = recipe.births if recipe.replacement == "steady-state" else recipe.population - recipe.elitism
        self.islands, self.batch_size = [Pool() for _ in range(recipe.islands)], recipe.islands * births

    def ask(self, count: int, rng: np.random.Generator) -> Genomes:
        genomes, steps = zip(
            *(self._breed(each, count // len(self.islands), rng) for each in self.islands), strict=True
        )
        self.steps = np.concatenate(steps)
        return np.concatenate(genomes)

    def _select(self, fitness: Array, count: int, rng: np.random.Generator) -> Indices:
        match self.recipe.selection:
            case "tournament":
                return selection.tournament(fitness, count, rng, self.recipe.tournament_size)
            case "truncation":
                return selection.truncation(fitness, count, rng, self.recipe.truncation_share)
        return (selection.rank if self.recipe.selection == "rank" else selection.roulette)(fitness, count, rng)

    def _breed(self, island: Pool, count: int, rng: np.random.Generator) -> tuple[Genomes, Array]:
        recipe, space = self.recipe, self.space
        if island.size < (recipe.population if recipe.replacement == "steady-state" else 1):
            return space.random(count, rng), np.full((count, 1), recipe.sigma)
        parents, mates = (island.take(self._select(island.fitness, count, rng)) for _ in range(2))
        if not isinstance(space, Vectors):
            return space.vary(parents.genomes, mates.genomes, rng), parents.extra
        crossed = CROSSOVERS[recipe.crossover](parents.genomes, mates.genomes, rng)
        children = np.where(rng.random((count, 1)) < recipe.crossover_rate, crossed, parents.genomes)
        steps = parents.extra
        if recipe.mutation == "self-adaptive":  # Schwefel's log-normal rule.
            steps = (steps * rng.lognormal(0, 1 / np.sqrt(2 * space.genes), steps.shape)).clip(1e-9, 1)
            children = children + space.spread * steps * rng.normal(size=children.shape)
        elif recipe.mutation == "gaussian":
            children = variation.nudge(children, rng, recipe.mutation_rate, recipe.sigma * space.spread)
        else:
            children = variation.polynomial(children, rng, space.spread)
        return children.clip(0, 1), steps

    def tell(self, genomes: Genomes, scores: Scores) -> None:
        recipe, self.generation = self.recipe, self.generation + 1
        for n, born in enumerate(np.split(np.arange(len(genomes)), len(self.islands))):
            children = Pool.of(genomes[born], Scores(scores.fitness[born], scores.descriptors[born], self.steps[born]))
            staying = recipe.elitism if recipe.replacement == "generational" and children.size else recipe.population
            self.islands[n] = self.islands[n].best(staying).plus(children).best(recipe.population)
        if len(self.islands) > 1 and self.generation % recipe.migration_interval == 0:
            leaving = [island.best(recipe.migrants) for island in self.islands]
            self.islands = [each.plus(leaving[n - 1]).best(recipe.population) for n, each in enumerate(self.islands)]

    def elites(self) -> Elites:
        everyone = Pool()
        for island in self.islands:
            everyone = everyone.plus(island)
        return everyone.elites()
