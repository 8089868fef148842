"""The commands. Each job command is a short form of an experiment file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

import evorobo
from evorobo.cli.options import (
    Changes,
    Code,
    Creature,
    Damage,
    Engine,
    Json,
    Out,
    Reality,
    Robot,
    Run,
    Scheduler,
    Seed,
    Servos,
    Terrain,
    Workers,
)
from evorobo.cli.output import show

if TYPE_CHECKING:
    from evorobo.jobs.results import Result

app = Typer(
    help="Evolve robots and their gaits, break them, and watch them recover. Start with: evorobo demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _settings(
    changes: list[str] | None, terrain: str | None = None, reality: str | None = None, **options: Any
) -> dict[str, Any]:
    from evorobo.jobs.experiment_file import parse_changes

    given = {key: value for key, value in options.items() if value is not None}
    kinds = [f"{table}.kind={kind}" for table, kind in (("world.terrain", terrain), ("reality", reality)) if kind]
    return given | parse_changes([*kinds, *(changes or ())])


def _report(result: "Result", as_json: bool) -> None:
    show(result.summary, as_json)
    pictures = [str(picture.path.relative_to(result.folder)) for picture in result.figures.values()]
    print(
        f"Saved in {result.folder}" + (f", with {', '.join(pictures)}" if 0 < len(pictures) < 9 else ""),
        file=sys.stderr,
    )
    if "failed" in result.summary:
        print(f"Some runs failed. Try them again with: evorobo resume {result.folder}", file=sys.stderr)
        sys.exit(1)


def _run(
    experiment: str | dict[str, str],
    settings: dict[str, Any],
    out: Out,
    workers: Workers,
    scheduler: Scheduler,
    as_json: Json,
    shard: str | None = None,
) -> None:
    from evorobo.jobs.api import runner_for, start

    _report(start(experiment, settings, out, runner_for(workers, True, scheduler, shard)), as_json)


@app.command()
def demo(
    engine: Engine = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Build a small repertoire, break a leg, recover, and draw it all."""
    _run({"kind": "demo"}, _settings(changes, engine=engine, seed=seed), out, workers, scheduler, as_json)


@app.command()
def repertoire(
    robot: Robot = "hexapod",
    evaluations: Annotated[str | None, Option(metavar="N", help="Gaits to try. Default: 1e6.")] = None,
    descriptor: Annotated[
        str | None, Option(metavar="duty|orientation|position", help="Default: duty, if it has legs.")
    ] = None,
    terrain: Terrain = None,
    engine: Engine = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Fill a map with gaits, by MAP-Elites, and confirm them in PyBullet."""
    settings = _settings(
        changes, terrain, robot=robot, evaluations=evaluations, descriptor=descriptor, engine=engine, seed=seed
    )
    _run({"kind": "repertoire"}, settings, out, workers, scheduler, as_json)


@app.command()
def recover(
    run: Run,
    damage: Damage = None,
    reality: Reality = None,
    trial: Annotated[
        str | None, Option(metavar="FILE.py:NAME", help="A real robot: a function from a gait to its distance.")
    ] = None,
    manual: Annotated[
        bool, Option("--manual", help="A real robot: write each gait to a file, and ask for its distance.")
    ] = False,
    servos: Servos = None,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="diagnose, the default if orientation is measured; else ite. Or identify, randomise, transfer, bayes, "
            "random or fastest.",
        ),
    ] = None,
    trials: Annotated[int | None, Option(metavar="N", help="At most so many. Default: 20.")] = None,
    noise: Annotated[float | None, Option(metavar="METRES", help="The deviation of each trial's measurement.")] = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Find a gait that works, by trials on a damaged robot in PyBullet or on a real one."""
    robot = _settings(None, damage=damage, trial=trial, manual=manual, servos=servos)
    settings = robot | _settings(changes, None, reality, run=run, method=method, trials=trials, noise=noise, seed=seed)
    _run({"kind": "recovery"}, settings, out, workers, scheduler, as_json)


@app.command()
def navigate(
    run: Run,
    damage: Damage = None,
    reality: Reality = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Steer a damaged robot to a goal past obstacles, with a repertoire of positions."""
    settings = _settings(changes, None, reality, run=run, damages=[damage or []], seed=seed)
    _run({"kind": "navigation"}, settings, out, workers, scheduler, as_json)


@app.command()
def evolve(
    body: Annotated[str | None, Option(metavar="grammar|cppn|tree|sims", help="Default: grammar.")] = None,
    brain: Annotated[
        str | None, Option(metavar="NAME", help="cpg, the default; cpg-feedback, neural or hyperneat.")
    ] = None,
    evaluations: Annotated[str | None, Option(metavar="N", help="Episodes in all. Default: 350,000.")] = None,
    minutes: Annotated[float | None, Option(metavar="M", help="A budget in time, for the search.")] = None,
    fitness: Annotated[
        str | None, Option(metavar="NAME", help="speed, forward, efficiency or FILE.py:FUNCTION.")
    ] = None,
    learning: Annotated[str | None, Option(metavar="N", help="Episodes for each creature. Default: 96.")] = None,
    inheritance: Annotated[str | None, Option(metavar="lamarck|baldwin", help="Default: lamarck.")] = None,
    search: Annotated[
        str | None, Option(metavar="NAME", help="map-elites, the default; generational or nsga2.")
    ] = None,
    modules: Annotated[str | None, Option(metavar="KIT.toml", help="Another kit of modules.")] = None,
    start: Annotated[str | None, Option(metavar="PATH", help="An earlier run, or a JSON file of genomes.")] = None,
    terrain: Terrain = None,
    engine: Engine = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Evolve bodies with their brains, and have PyBullet pick a champion."""
    creatures = _settings(None, body=body, brain=brain, learning=learning, inheritance=inheritance, modules=modules)
    budget = _settings(None, evaluations=evaluations, minutes=minutes, search=search, start=start)
    settings = creatures | budget | _settings(changes, terrain, fitness=fitness, engine=engine, seed=seed)
    _run({"kind": "evolution"}, settings, out, workers, scheduler, as_json)


@app.command()
def solve(
    task: Annotated[
        str,
        Argument(help="locomotion, biped, arm, maze, double-pole, blind-double-pole, xor, sphere, rosenbrock or zdt1."),
    ],
    algorithm: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="map-elites, the default; cma-me, cma-mae, deep-grid, aurora, sail, novelty, local-competition, "
            "nsga2, genetic, neat, es, cma-es, random or FILE.py:CLASS.",
        ),
    ] = None,
    brain: Annotated[
        str | None, Option(metavar="NAME", help="gait, cpg, feed-forward, ctrnn, hebbian, neat or hyperneat.")
    ] = None,
    evaluations: Annotated[str | None, Option(metavar="N", help="At most. Default: 1e5.")] = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Run any algorithm on any task."""
    job = _settings(None, kind="search", task=task, algorithm=algorithm or "map-elites", brain=brain)
    _run(job, _settings(changes, evaluations=evaluations, seed=seed), out, workers, scheduler, as_json)


@app.command()
def rescore(run: Run, code: Code = None, changes: Changes = None, as_json: Json = False) -> None:
    """Evaluate a search's or a repertoire's result afresh, as in --set bins=10 --set task.damage=lose:0."""
    show(evorobo.rescore(run, code=code or (), **_settings(changes)), as_json)


@app.command()
def simulate(
    robot: Robot = "hexapod",
    gait: Annotated[str, Option(metavar="tripod|FILE", help="A file has a genome a line.")] = "tripod",
    damage: Damage = None,
    terrain: Terrain = None,
    engine: Engine = None,
    seed: Seed = None,
    workers: Workers = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Play gaits, and report each one's distance and duty."""
    from evorobo.jobs.simulation import Simulation, summarise
    from evorobo.jobs.workers import worker_count

    simulation = Simulation.parse(_settings(changes, terrain, robot=robot, damage=damage, engine=engine, seed=seed))
    columns = summarise(simulation.run(gait, worker_count(workers)))
    rows = [
        {"gait": n} | dict(zip(columns, row, strict=True)) for n, row in enumerate(zip(*columns.values(), strict=True))
    ]
    show({"engine": simulation.engine} | (columns if as_json else {"episodes": rows}), as_json)


@app.command()
def check(
    robot: Robot,
    write_toml: Annotated[
        bool, Option("--write-toml", help="Write all that was assumed beside the URDF, to edit.")
    ] = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Show what was read of a robot and what was assumed, draw it, and see whether it stands."""
    _report(evorobo.check(robot, write_toml=write_toml, out=out), as_json)


@app.command()
def run(
    experiment: Annotated[str, Argument(help="An experiment file, or the name of a shipped one.", show_default=False)],
    seeds: Annotated[int | None, Option(metavar="N", help="Repeat with N seeds; give medians and intervals.")] = None,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Run one of N parts of a study, as in a job array.")
    ] = None,
    engine: Engine = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Run an experiment file."""
    _run(experiment, _settings(changes, seeds=seeds, engine=engine, seed=seed), out, workers, scheduler, as_json, shard)


@app.command()
def resume(
    run: Run,
    evaluations: Annotated[str | None, Option(metavar="N", help="Extend the search to this total.")] = None,
    minutes: Annotated[float | None, Option(metavar="M", help="Extend an evolution to this total.")] = None,
    fitness: Annotated[str | None, Option(metavar="FILE.py:NAME", help="Your own fitness, if the run has one.")] = None,
    trial: Annotated[str | None, Option(metavar="FILE.py:NAME", help="Your robot's function, likewise.")] = None,
    code: Code = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Go on with a run that was stopped, or extend one."""
    _report(
        evorobo.resume(
            run,
            evaluations=evaluations,
            minutes=minutes,
            fitness=fitness,
            trial=trial,
            code=code or (),
            workers=workers,
            scheduler=scheduler,
        ),
        as_json,
    )


@app.command()
def replay(
    run: Run,
    gait: Annotated[int | None, Option(metavar="N", help="Gaits count from 0, the fastest.")] = None,
    creature: Creature = None,
    damage: Damage = None,
    seconds: Annotated[float | None, Option(metavar="S", help="Up to 30. Default: as in the run.")] = None,
    width: Annotated[int | None, Option(metavar="PIXELS", help="Of each view. Default: 400.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A new GIF file. Default: in the run folder.")] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Film a gait, a recovery or a creature in PyBullet."""
    settings = _settings(None, gait=gait, creature=creature, damage=damage, seconds=seconds, width=width)
    show({"files": [str(evorobo.replay(run, out=out, workers=workers, **settings).path)]}, as_json)


@app.command("import")
def import_(
    source: Annotated[Path, Argument(help="A repertoire with an elite a line.", show_default=False)],
    layout: Annotated[str, Option("--format", metavar="ite|pymap-elites")],
    robot: Annotated[str | None, Option(metavar="NAME", help="The robot that it is for. Default: hexapod.")] = None,
    distances: Annotated[str | None, Option(metavar="stored|simulated", help="Default: stored.")] = None,
    seed: Seed = None,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    changes: Changes = None,
    as_json: Json = False,
) -> None:
    """Take in another program's repertoire, with every elite, as a run."""
    settings = _settings(changes, source=source, layout=layout, robot=robot, distances=distances, seed=seed)
    _run({"kind": "import"}, settings, out, workers, scheduler, as_json)


@app.command()
def export(
    run: Run,
    kind: Annotated[str, Option("--format", metavar="urdf|mjcf|stl|player|ite|csv")],
    out: Annotated[Path, Option(metavar="PATH", help="A folder, or a new .urdf or .xml file.")],
    creature: Creature = None,
    max_load: Annotated[
        float | None,
        Option(metavar="SHARE", help="Leave out gaits that work a servo harder than this share of its torque."),
    ] = None,
    servos: Servos = None,
    as_json: Json = False,
) -> None:
    """Write a run's robot or gaits for other tools, or with a player for the real robot."""
    files = evorobo.export(run, kind, out, creature=creature, max_load=max_load, servos=servos)
    show({"files": list(map(str, files))}, as_json)


@app.command()
def bench(
    robot: Robot = "hexapod",
    evaluations: Annotated[str | None, Option(metavar="N", help="The size of the timed search. Default: 1e5.")] = None,
    rounds: Annotated[int | None, Option(metavar="N", help="Default: 5.")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Instead, time the coordinator of this cluster.")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Time the lane engine, tuned PyBullet and, if installed, MuJoCo, on one core."""
    from evorobo.jobs.bench import Bench
    from evorobo.jobs.runner import Runner

    settings = _settings(None, robot=robot, evaluations=evaluations, rounds=rounds, seed=seed)
    show(Bench.parse(settings).run(Runner(workers=1, shows_progress=True, scheduler=scheduler)), as_json)
