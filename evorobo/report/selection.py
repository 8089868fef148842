"""Which of a map's gaits a page records. Gaits are numbered from the fittest."""

from collections.abc import Sequence

import numpy as np

from evorobo.robot import Array

SPARED = 1 / 8  # A gait spares a leg that is down for less than this share of the time: the lowest of five bins.


def sparing(duty: Array) -> list[list[int]]:
    """For each leg, the gaits that spare it."""
    return [np.flatnonzero(shares < SPARED).tolist() for shares in duty.T]


def to_record(places: Array, count: int, spares: Sequence[Sequence[int]]) -> list[int]:
    """Always the best of all and the best that spares each leg; then others from all over the map, up to `count`."""
    best = {gaits[0] for gaits in spares if gaits} - {0}
    return sorted(best.union(well_spread(places, max(count - len(best), 1))))


def well_spread(places: Array, count: int) -> list[int]:
    """The first, and so the fittest, in each of up to so many regions of a map, whose centres lie far apart."""
    gaps, regions = np.full(len(places), np.inf), np.zeros(len(places), int)
    for region in range(min(count, len(places))):
        apart = np.square(places - places[gaps.argmax()]).sum(axis=1)
        regions[apart < gaps], gaps = region, np.minimum(gaps, apart)
    return sorted(np.unique(regions, return_index=True)[1].tolist())
