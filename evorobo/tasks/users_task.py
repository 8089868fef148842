"""The shortest form of a task of the user's: a function from genomes to a dictionary of their scores."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from pydantic import Field, InstanceOf

from evorobo.errors import InputError
from evorobo.parallel.shared_task import Chunking
from evorobo.search import Genomes, Vectors
from evorobo.settings import Count
from evorobo.tasks.classic.base import Benchmark, BenchmarkTask, Outcomes, check_no_brain
from evorobo.tasks.problem import PlainProblem, numbered
from evorobo.tasks.users_measures import checked
from evorobo.user_code import UserCode, UserFunction


class UsersTask(Benchmark):
    own: InstanceOf[UserFunction] = Field(exclude=True)
    genes: Count = Field(ge=1, le=10**6)

    @classmethod
    def wrapping(cls, own: UserFunction, options: dict[str, Any]) -> Self:
        return cls.parse(options | {"own": own}, "task")

    def problem(self, brain: Mapping[str, Any] | None, extra: str | None, code: UserCode) -> PlainProblem:
        check_no_brain(brain)
        outcomes, space = partial(self._outcomes, ["descriptors", *filter(None, [extra])]), Vectors(self.genes)
        dimensions = outcomes(space.random(2, np.random.default_rng(0)))["descriptors"].shape[1]
        problem = self._problem(BenchmarkTask(outcomes, extra), Chunking(1, 1000, False), space, numbered(dimensions))
        return replace(problem, own_fitness=self.own.label)

    def _outcomes(self, keys: list[str], genomes: Genomes) -> Outcomes:
        given, label = self.own(genomes.copy()), self.own.label
        if not isinstance(given, dict) or not {"fitness", *keys} <= {"descriptors", *given}:
            raise InputError(f"the task {label} must return a dictionary with fitness, {', '.join(keys)}")
        given = {"descriptors": genomes[:, :2]} | given
        fitness = checked(label, "fitness", given["fitness"], np.ones(len(genomes), bool))
        return {"fitness": fitness} | {key: checked(label, key, given[key], np.isfinite(fitness)) for key in keys}
