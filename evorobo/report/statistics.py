"""Summaries of several seeds, and tests between them."""

from collections.abc import Sequence

import numpy as np

from evorobo.robot import Array

RESAMPLES = 10_000


def median_band(values: Array, resamples: int = RESAMPLES // 10) -> tuple[list[float], list[float], list[float]]:
    """For each column, the median of the rows, and the two ends of its 95% percentile-bootstrap interval."""
    draws = np.random.default_rng(0).choice(len(values), (resamples, len(values)))
    ends = np.reshape([np.percentile(np.median(column[draws], axis=1), (2.5, 97.5)) for column in values.T], (-1, 2))
    return np.median(values, axis=0).tolist(), ends[:, 0].tolist(), ends[:, 1].tolist()


def median_interval(values: Sequence[float]) -> dict[str, float]:
    (median,), (low,), (high,) = median_band(np.array(values, float)[:, None], RESAMPLES)
    return {"median": median, "low": low, "high": high}


def compare(a: Sequence[float], b: Sequence[float]) -> tuple[float, float]:
    """A two-sided Mann-Whitney test's p, and Vargha and Delaney's A: the chance that an `a` exceeds a `b`."""
    from scipy.stats import mannwhitneyu

    test = mannwhitneyu(a, b)
    return float(np.nan_to_num(test.pvalue, nan=1)), float(test.statistic) / (len(a) * len(b))


def holm(ps: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them is at most the level asked."""
    order, corrected = np.argsort(ps), np.zeros(len(ps))
    corrected[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1)).clip(0, 1)
    return list(corrected.tolist())
