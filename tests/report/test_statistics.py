import csv
import itertools
import math

import numpy as np
import pytest

import evorobo
from evorobo.report.statistics import compare, median_interval, seeds_for_significance
from evorobo.report.studies import bands_figure, medians_figure


def by_enumeration(a, b):
    """Twice the smaller tail of the count of pairs that `a` wins, over every way to split the values."""
    values = np.array([*a, *b])
    beats = np.sign(values[:, None] - values).sum(axis=1)  # Pairs within one side cancel.
    wins = beats[list(itertools.combinations(range(len(values)), len(a)))].sum(axis=1)
    return min(1, 2 * min(np.mean(wins <= wins[0]), np.mean(wins >= wins[0])))


def test_three_ties_against_three_are_not_significant():
    assert compare([1, 1, 1], [0, 0, 0]) == pytest.approx((0.1, 1))


@pytest.mark.parametrize("levels", [1, 2, 4, 10**9])
@pytest.mark.parametrize("sizes", [(1, 1), (1, 4), (2, 2), (3, 5), (6, 6)])
def test_p_is_exact_with_ties_and_without(sizes, levels):
    for rng in map(np.random.default_rng, range(5)):
        a, b = (rng.integers(levels, size=size) for size in sizes)
        effect = np.mean((a[:, None] > b) + (a[:, None] == b) / 2)
        assert compare(a, b) == pytest.approx((by_enumeration(a, b), effect))


def test_many_seeds_with_ties_come_close_to_fishers_exact_test():
    exact = 2 * sum(math.comb(20, k) * math.comb(20, 20 - k) for k in range(7)) / math.comb(40, 20)
    assert compare([1] * 14 + [0] * 6, [1] * 6 + [0] * 14)[0] == pytest.approx(exact, abs=0.005)


@pytest.mark.parametrize("seeds", [*range(6, 31), 100, 1001])
def test_an_interval_is_the_narrowest_that_covers_95_in_100(seeds):
    def coverage(outside):
        """The count of seeds below the true median is binomial, whatever their distribution."""
        return sum(math.comb(seeds, below) for below in range(outside + 1, seeds - outside)) / 2**seeds

    interval = median_interval(np.arange(seeds)[::-1])
    assert interval["low"] == seeds - 1 - interval["high"]
    assert coverage(int(interval["low"])) >= 0.95 > coverage(int(interval["low"]) + 1)


@pytest.mark.parametrize("seeds", [6, 7, 10, 21])
def test_intervals_of_skewed_samples_hold_the_true_median(seeds):
    intervals = map(median_interval, np.random.default_rng(0).lognormal(size=(2000, seeds)))
    assert np.mean([each["low"] <= 1 <= each["high"] for each in intervals]) >= 0.95


@pytest.mark.parametrize(("tests", "seeds"), [(1, 4), (2, 5), (6, 5), (7, 6)])
def test_more_tests_need_more_seeds(tests, seeds):
    assert seeds_for_significance(tests) == seeds
    p, fewer = (compare(range(n), range(n, 2 * n))[0] for n in (seeds, seeds - 1))
    assert tests * p <= 0.05 < tests * fewer


def test_five_seeds_get_no_interval_anywhere_and_are_told_of_six(tmp_path):
    small = {"algorithm": "map-elites", "evaluations": 256, "pictures": False, "workers": 1, "progress": False}
    summary = evorobo.solve("arm", seeds=5, out=tmp_path / "run", **small).summary
    assert [summary["figures"]["best"][key] for key in ("low", "high", "seeds_needed")] == [None, None, 6]
    assert "at least 6 seeds" in summary["conclusions"][-1]
    for table in "medians.csv", "curves.csv":
        rows = csv.DictReader((tmp_path / "run" / table).read_text().splitlines())
        assert {(row["low"], row["high"], row["seeds_needed"]) for row in rows} == {("", "", "6")}
    point = {"variant": "", "figure": "best", "evaluations": 1} | median_interval(range(5))
    for figure in medians_figure({"best": {"": dict(enumerate(range(5)))}}), bands_figure([point]):
        assert "at least 6 seeds" in figure.get_suptitle()
        assert "with its 95%" not in figure.get_suptitle()
