"""A study on a page: its curves with their bands, its seeds and medians, and its tests."""

from pathlib import Path

from evorobo.jobs.base import Job
from evorobo.jobs.page.provenance import command
from evorobo.report import blocks
from evorobo.report.reel import Data
from evorobo.report.studies import MOST_PANELS, OF_SEARCHES
from evorobo.store import SUMMARY, RunFolder, Summary

BANDS = "Each line is the median over the seeds, and its band the 95% bootstrap interval of that median."
SEEDS = "A dot for each seed, and the median with its 95% bootstrap interval."
TESTS = (
    "Two-sided Mann-Whitney tests between variants that differ in one choice, corrected within each figure. "
    "The chance that A exceeds B is Vargha and Delaney's effect size."
)


def study_page(folder: RunFolder, job: Job, name: Path) -> tuple[str, list[Data]]:
    summary, runs = folder.read_json(SUMMARY), job.replicates()
    failed = [each["run"] for each in summary.get("failed", ())]
    example = next((each.place for each in runs[::-1] if each.place not in failed), "")
    hint = f"Each of its {len(runs):,} runs has a page of its own, as in: {command('report', name / example)}"
    curves, medians, tests = (folder.read_table(f"{table}.csv") for table in ("curves", "medians", "tests"))
    results = folder.read_table("results.csv")
    parts = [blocks.note(hint)]
    if failed:
        parts.append(blocks.note(f"These failed, and count nowhere: {', '.join(failed)}. Each has an error.txt."))
    if curves:
        parts.append(blocks.charts("Curves", _bands(curves), BANDS + OF_SEARCHES * (runs[-1].job.kind == "search")))
    if medians and results:
        parts.append(blocks.charts("Results", _seeds(medians, results), SEEDS))
    if tests:
        parts.append(blocks.table("Tests", tests, TESTS))
    parts += blocks.tables({"medians": medians} if medians else summary | {"failed": None})  # Errors hold paths.
    variants = len(job.factors())
    subject = f"{variants} variant{'s' * (variants > 1)}" if variants else f"one {job.kind}"
    return f"A study of {subject}, with {job.seeds} seed{'s' * (job.seeds > 1)}", parts


def _grouped(rows: list[Summary], key: str) -> dict[str, list[Summary]]:
    groups: dict[str, list[Summary]] = {}
    for row in rows:
        groups.setdefault("all" if row[key] is None else str(row[key]), []).append(row)
    return groups


def _bands(curves: list[Summary]) -> list[Data]:
    columns = {"x": "evaluations", "y": "median", "low": "low", "high": "high"}
    variants = list(_grouped(curves, "variant"))
    return [
        {
            "x": "Evaluations",
            "y": blocks.label(figure),
            "series": [
                {"name": variant, "style": variants.index(variant)}
                | {key: [row[column] for row in points] for key, column in columns.items()}
                for variant, points in _grouped(rows, "variant").items()
            ],
        }
        for figure, rows in _grouped(curves, "figure").items()
    ]


def _seeds(medians: list[Summary], results: list[Summary]) -> list[Data]:
    by_figure, charts = _grouped(results, "figure"), []
    for figure, rows in list(_grouped(medians, "figure").items())[:MOST_PANELS]:
        seeds = _grouped(by_figure[figure], "variant")
        samples = [
            row | {"name": variant, "values": [seed["value"] for seed in seeds[variant]]}
            for variant, (row,) in _grouped(rows, "variant").items()
        ]
        charts.append({"x": blocks.label(figure), "samples": samples})
    return charts
