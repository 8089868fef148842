"""Summaries of several seeds, and tests between them. None assumes a distribution, or that seeds are many."""

import itertools
import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from evorobo.robot import Array

LEVEL = 0.05  # The chance of error that an interval or a test may have.
SEEDS_FOR_INTERVAL = math.ceil(math.log2(2 / LEVEL))  # All n seeds fall on one side of the median with chance 2 / 2^n.
RESAMPLES = 20_000
MOST_EXACT = 200  # Seeds of both variants together. The time of the exact test grows with their fourth power.

Interval = dict[str, float | None]


def median_interval(values: Sequence[float] | Array) -> Interval:
    """The median, and two of the values that hold the true one between them at least 95% of the time.

    Too few values have no `low` and `high`, and `seeds_needed` says how many would.
    """
    ordered = np.sort(np.asarray(values, float))
    median: Interval = {"median": float(np.median(ordered))}
    if len(ordered) < SEEDS_FOR_INTERVAL:
        return median | {"low": None, "high": None, "seeds_needed": SEEDS_FOR_INTERVAL}
    low, high = _ranks_of_interval(len(ordered))
    return median | {"low": float(ordered[low]), "high": float(ordered[high])}


@cache
def _ranks_of_interval(count: int) -> tuple[int, int]:
    from scipy.stats import quantile_test  # It is slow to load.

    low, high = np.array(quantile_test(np.arange(count, dtype=float)).confidence_interval(1 - LEVEL), int)
    return low, high


def compare(a: Sequence[float], b: Sequence[float]) -> tuple[float, float]:
    """A two-sided Mann-Whitney test's p, and Vargha and Delaney's A: the chance that an `a` exceeds a `b`."""
    from scipy.stats import mannwhitneyu, permutation_test, rankdata

    ranks = rankdata([*a, *b])
    ours, theirs = np.sort(ranks[: len(a)]), np.sort(ranks[len(a) :])
    if len(lone := min(ours, theirs, key=len)) == 1:  # SciPy permutes no sample of one. Each seed could be that one.
        p = min(1.0, 2 * float(min(np.mean(ranks <= lone), np.mean(ranks >= lone))))
    elif len(np.unique(ranks)) == len(ranks) <= MOST_EXACT:
        p = float(mannwhitneyu(a, b, method="exact").pvalue)
    else:  # SciPy's exact method takes no account of ties. This tries every split if there are few enough.
        test = permutation_test((ours, theirs), _rank_sum, n_resamples=RESAMPLES, batch=200, random_state=0)
        p = float(test.pvalue)
    return p, float(ours.sum() - len(a) * (len(a) + 1) / 2) / (len(a) * len(b))


def _rank_sum(ours: Array, _: Array, axis: int) -> Array:
    return np.asarray(ours.sum(axis=axis))


def holm(ps: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them is at most the level asked."""
    order, corrected = np.argsort(ps), np.zeros(len(ps))
    corrected[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1)).clip(0, 1)
    return list(corrected.tolist())


def can_be_significant(seeds_a: int, seeds_b: int, tests: int) -> bool:
    """Whether one of so many tests would pass by itself, if every seed of one variant beat every one of the other."""
    return 2 * tests / math.comb(seeds_a + seeds_b, seeds_a) <= LEVEL


def seeds_for_significance(tests: int) -> int:
    return next(seeds for seeds in itertools.count(1) if can_be_significant(seeds, seeds, tests))
