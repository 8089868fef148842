"""Evolves bodies with their brains."""

import json
import math
import time
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from evorobo.encodings import Kit
from evorobo.encodings.brain import BrainKind
from evorobo.encodings.morphology import Trait
from evorobo.errors import InputError
from evorobo.jobs.base import Job
from evorobo.jobs.evolution.finals import Finals
from evorobo.jobs.evolution.life import Birth, Habitat
from evorobo.jobs.evolution.lineage import Lineage
from evorobo.jobs.evolution.result import EvolutionResult
from evorobo.jobs.evolution.start import CHAMPION, START, Start, read_start, with_kit
from evorobo.jobs.experiment_file import merged
from evorobo.jobs.results import METRICS
from evorobo.jobs.runner import Runner
from evorobo.physics import ENGINES, Episode
from evorobo.robot import Steps, World
from evorobo.robot.files import robot_files
from evorobo.search import Grid
from evorobo.settings import Count, read_toml
from evorobo.store import Files, RunFolder, Summary
from evorobo.store.creatures import CREATURES, CreatureBook
from evorobo.tasks import Challenge

EVALUATIONS = 350_000
# Perfectly flat ground lets a narrow body balance where any real one would topple.
BODY_CHALLENGES = Challenge(rate=180, friction=0.8, bumps=0.005), Challenge(rate=600, friction=1.2)
# PyBullet is slow, so it gets short lives and small generations, which keep checkpoints close together.
BY_ENGINE = {"lanes": {"learning": 96, "batch_size": 16}, "bullet": {"learning": 16, "batch_size": 2}}


class EvolutionJob(Job):
    """A setting of None is chosen to fit the others, by `gather`."""

    result, input_key = EvolutionResult, "start"

    kind: Literal["evolution"] = "evolution"
    body: Literal["grammar", "cppn", "tree", "sims"] | None = None
    brain: BrainKind | None = None
    fitness: str | None = None
    evaluations: Count | None = Field(None, ge=1, le=10**9)
    minutes: float | None = Field(None, gt=0, le=10**5)
    engine: Literal["lanes", "bullet"] = "lanes"
    learning: Count | None = Field(None, ge=1, le=10**5)  # Episodes for each creature.
    inheritance: Literal["lamarck", "baldwin"] = "lamarck"
    search: Literal["map-elites", "generational", "nsga2"] = "map-elites"
    descriptors: tuple[Trait, Trait] = ("size", "limbs")
    bins: int = Field(6, ge=2, le=20)
    population: int = Field(32, ge=2, le=1000)  # Of the searches that have no niches.
    founders: int = Field(64, ge=1, le=10**5)
    batch_size: Count | None = Field(None, ge=1, le=10**4)
    start: str | None = None
    modules: str | None = None
    pictures: bool = True
    kit: Kit = Kit()
    challenges: tuple[Challenge, ...] = BODY_CHALLENGES
    finals: Finals = Finals()
    world: World = World()
    episode: Episode = Episode()

    def gather(self, runner: Runner) -> tuple[Self, Files]:
        given, earlier_kit = self._start()
        has_a_way = isinstance(self.world.terrain, Steps) or self.world.slope_degrees
        defaults = {
            "body": given[0].encoding if given else "grammar",
            "brain": given[0].brain.kind if given else "cpg",
            "fitness": "forward" if has_a_way else "speed",
            "evaluations": None if self.minutes else EVALUATIONS,
        } | BY_ENGINE[self.engine]
        modules = read_toml(Path(self.modules)) if self.modules else earlier_kit
        kit = Kit.parse(merged(modules, self.kit.model_dump(exclude_unset=True)), self.modules or "")
        copied = {"kit": kit, "modules": None, "start": START if given else None}
        job = self.completed(**defaults).model_copy(update=copied)
        runner.fitness(str(job.fitness))
        ENGINES[self.engine].require()
        for genome in given:
            if (genome.encoding, genome.brain.kind) != (job.body, job.brain):
                found = f"{genome.encoding} body and {genome.brain.kind} brain"
                raise InputError(f"{self.start} has a {found}, but this run evolves {job.body} and {job.brain}")
        return job, {START: json.dumps([genome.to_json() for genome in given], indent=1).encode()} if given else {}

    def _start(self) -> Start:
        return read_start(Path(self.start)) if self.start else Start([], {})

    def habitat(self, runner: Runner) -> Habitat:
        assert self.body is not None
        assert self.brain is not None
        return Habitat(
            seed=self.seed,
            encoding=self.body,
            brain=self.brain,
            kit=self.kit,
            inherits_learning=self.inheritance == "lamarck",
            engine=ENGINES[self.engine],
            world=self.world,
            episode=self.episode,
            fitness=runner.fitness(str(self.fitness)),
            challenges=self.challenges,
        )

    def lineage(self, folder: RunFolder) -> Lineage:
        book, grid = CreatureBook(folder.path / CREATURES), Grid(len(self.descriptors), self.bins)
        return Lineage(book, self.kit, self.search, self.population, self.descriptors, grid)

    def spent(self, folder: RunFolder) -> Summary:
        latest = CreatureBook(folder.path / CREATURES).latest()
        return {"evaluations": latest["evaluations"], "minutes": round(latest["search_seconds"] / 60, 2)}

    def execute(self, folder: RunFolder, runner: Runner) -> Summary:
        habitat, lineage = self.habitat(runner), self.lineage(folder)
        if self._episodes(lineage):
            self._search(habitat, lineage, runner)
        folder.write_table(METRICS, lineage.book.generations())
        survivors = [lineage.measures[number] for number in lineage.population.survivors()]
        rows = [
            {"creature": row["number"], "fitness": row["fitness"], "mass_kg": lineage.mass(row["number"])}
            for row in survivors
        ]
        folder.write_table("survivors.csv", rows)
        finalists = lineage.finalists(self.finals.finalists)
        if not finalists:
            raise InputError(f"no creature has a fitness: every episode blew up, or {self.fitness} gave only NaN")
        champion, speeds = self.finals.hold(finalists, habitat, folder, runner)
        robot = champion.learned.built(self.kit).robot
        folder.write_json(CHAMPION, with_kit(champion.learned, self.kit))
        for name, content in robot_files(robot).items():
            folder.write(name, content)
        if self.pictures:
            from evorobo.jobs.evolution.pictures import draw

            draw(champion, lineage, habitat, folder, runner)
        totals = {
            key: lineage.latest[key] for key in ("evaluations", "challenges", "search_seconds", "creatures", "bodies")
        }
        settings = self.model_dump(include={"body", "brain", "engine"}) | {"fitness": Path(str(self.fitness)).name}
        return settings | totals | speeds | {"joints": len(robot.joints), "mass_kg": robot.mass}

    def _episodes(self, lineage: Lineage) -> list[int]:
        """For each creature of the next generation. None are left when a budget is spent."""
        assert self.learning is not None
        assert self.batch_size is not None
        if lineage.latest["search_seconds"] >= 60 * (self.minutes or math.inf):
            return []
        left = int(min((self.evaluations or math.inf) - lineage.latest["evaluations"], self.learning * self.batch_size))
        return [min(self.learning, left - spent) for spent in range(0, left, self.learning)]

    def _search(self, habitat: Habitat, lineage: Lineage, runner: Runner) -> None:
        given = self._start().genomes
        total, counter = (
            (self.evaluations, "evaluations")
            if self.evaluations
            else (round(60 * (self.minutes or 0)), "search_seconds")
        )
        first = lineage.latest
        with runner.progress("Evolving", total, int(first[counter])) as advance, runner.team() as team:
            advance(int(first[counter]), "compiling, if this is the first run")
            habitat.live(Birth(0, 0, episodes=1))
            list(team.map(habitat.live, [Birth(0, 0, episodes=1)] * team.size))
            start = time.perf_counter()
            while episodes := self._episodes(lineage):
                births = lineage.births(episodes, len(given) or self.founders, given, self.seed)
                creatures, seconds = list(team.map(habitat.live, births)), time.perf_counter() - start
                lineage.record(creatures, first["search_seconds"] + seconds)
                now = lineage.latest
                rate = (now["evaluations"] - first["evaluations"]) / seconds
                advance(
                    min(int(now[counter]), total),
                    f"{rate:,.0f}/s, {now['bodies']:,} bodies, best {now['best_fitness'] or 0:.2f}",
                )
