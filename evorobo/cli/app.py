"""The program, and the way from a command's options to a job and back."""

import sys
from typing import TYPE_CHECKING, Any

from typer import Typer

from evorobo.cli.options import Json, Out, Scheduler, Workers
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


def given(
    changes: list[str] | None, terrain: str | None = None, reality: str | None = None, **options: Any
) -> dict[str, Any]:
    from evorobo.jobs.experiment_file import parse_changes

    given = {key: value for key, value in options.items() if value is not None}
    kinds = [f"{table}.kind={kind}" for table, kind in (("world.terrain", terrain), ("reality", reality)) if kind]
    return given | parse_changes([*kinds, *(changes or ())])


def report(result: "Result", as_json: bool) -> None:
    from evorobo.jobs.results import REPORT

    show(result.summary, as_json)
    pictures = [str(picture.path.relative_to(result.folder)) for picture in result.figures.values()]
    print(
        f"Saved in {result.folder}" + (f", with {', '.join(pictures)}" if 0 < len(pictures) < 9 else ""),
        file=sys.stderr,
    )
    if (result.folder / REPORT).exists():
        print(f"To watch it all, open {(result.folder / REPORT).resolve().as_uri()}", file=sys.stderr)
    if "failed" in result.summary:
        print(f"Some runs failed. Try them again with: evorobo resume {result.folder}", file=sys.stderr)
        sys.exit(1)


def start_job(
    experiment: str | dict[str, str],
    settings: dict[str, Any],
    out: Out,
    workers: Workers,
    scheduler: Scheduler,
    as_json: Json,
    shard: str | None = None,
) -> None:
    from evorobo.jobs.api import runner_for, start

    report(start(experiment, settings, out, runner_for(workers, True, scheduler, shard)), as_json)
