"""The summary of one experiment repeated with several seeds."""

from collections.abc import Mapping

from evorobo.report.statistics import median_interval
from evorobo.store import RunFolder, Summary

NUMBERED = "champion", "gait"  # Names, not quantities.


def summarise_seeds(summaries: Mapping[int, Summary], folder: RunFolder) -> Summary:
    """For each figure that every seed reports, its median and interval."""
    rows = [_figures(summary) for summary in summaries.values()]
    names = [name for name in rows[0] if all(name in row for row in rows)]
    table = [{"seed": seed} | {name: row[name] for name in names} for seed, row in zip(summaries, rows, strict=True)]
    folder.write_table("seeds.csv", table)
    return {"seeds": list(summaries), "figures": {name: _spread([row[name] for row in rows]) for name in names}}


def _spread(values: list[float]) -> dict[str, float]:
    """The mean of a yes or no is its share of the seeds."""
    return median_interval(values) | {"mean": sum(values) / len(values)}


def _figures(summary: Summary, prefix: str = "") -> dict[str, float]:
    figures: dict[str, float] = {}
    for key, value in summary.items():
        if isinstance(value, dict):
            figures |= _figures(value, f"{prefix}{key}.")
        elif isinstance(value, list) and all(isinstance(row, dict) for row in value):
            named = {" ".join(cell for cell in row.values() if isinstance(cell, str)): row for row in value}
            figures |= _figures(named, f"{prefix}{key}.")
        elif isinstance(value, int | float) and key not in NUMBERED:
            figures[prefix + key] = value + 0
    return figures
