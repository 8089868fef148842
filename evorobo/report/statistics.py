"""Summaries of several seeds."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 10_000


def median_interval(values: Sequence[float]) -> dict[str, float]:
    """The median, and its 95% percentile-bootstrap interval."""
    medians = np.median(np.random.default_rng(0).choice(values, (RESAMPLES, len(values))), axis=1)
    low, high = np.percentile(medians, (2.5, 97.5))
    return {"median": float(np.median(values)), "low": float(low), "high": float(high)}
