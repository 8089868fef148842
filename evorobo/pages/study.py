"""A study on a page: its curves with their bands, its seeds and medians, and its tests."""

from pathlib import Path

from evorobo.pages.provenance import command
from evorobo.report import blocks
from evorobo.report.motions import Data
from evorobo.report.studies import MOST_PANELS, bands_caption, caption
from evorobo.runs.job import Job
from evorobo.runs.study_report import Analysis
from evorobo.store import SUMMARY, RunFolder, Summary

TESTS = (
    "Two-sided Mann-Whitney tests, exact or by permutation, between variants that differ in one choice, and corrected "
    "within each figure. The chance that A exceeds B is Vargha and Delaney's effect size."
)


def study_page(folder: RunFolder, job: Job, name: Path) -> tuple[str, list[Data]]:
    summary, runs = folder.read_json(SUMMARY), job.replicates()
    failed = [each["run"] for each in summary.get("failed", ())]
    example = next((each.place for each in runs[::-1] if each.place not in failed), "")
    hint = f"Each of its {len(runs):,} runs has a page of its own, as in: {command('report', name / example)}"
    present = [each for each in runs if RunFolder(folder.path / each.place).is_finished]
    study = Analysis(job, present, folder)
    parts = [blocks.conclusion(*study.conclusions), blocks.note(hint)]
    if failed:
        parts.append(blocks.note(f"These failed, and count nowhere: {', '.join(failed)}. Each has an error.txt."))
    if missing := len(runs) - len(present) - len(failed):
        parts.append(blocks.note(f"Its folder lacks {missing:,} of them, and those count nowhere."))
    if job.seeds == 1:
        parts += blocks.tables(summary | {"failed": None})  # Errors hold paths.
    else:
        parts += _statistics(study, of_searches=runs[-1].job.kind == "search")
    variants = len(job.factors())
    subject = f"{variants} variant{'s' * (variants > 1)}" if variants else f"one {job.kind}"
    return f"A study of {subject}, with {job.seeds} seed{'s' * (job.seeds > 1)}", parts


def _statistics(study: Analysis, of_searches: bool) -> list[Data]:
    parts = []
    if study.curves:
        parts.append(blocks.charts("Curves", _bands(study.curves), bands_caption(study.curves, of_searches)))
    if study.medians:
        words = caption("A dot for each seed, and the median", [row["low"] is not None for row in study.medians])
        parts.append(blocks.charts("Results", _seeds(study), words))
    if study.tests:
        parts.append(blocks.table("Tests", study.tests, TESTS))
    return parts + blocks.tables({"medians": study.medians})


def _grouped(rows: list[Summary], key: str) -> dict[str, list[Summary]]:
    groups: dict[str, list[Summary]] = {}
    for row in rows:
        groups.setdefault(row[key] or "all", []).append(row)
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


def _seeds(study: Analysis) -> list[Data]:
    def sample(row: Summary) -> Data:
        values = study.samples[row["figure"]][row["variant"]].values()
        return row | {"name": row["variant"] or "all", "values": list(values)}

    figures = list(_grouped(study.medians, "figure").items())[:MOST_PANELS]
    return [{"x": blocks.label(figure), "samples": list(map(sample, rows))} for figure, rows in figures]
