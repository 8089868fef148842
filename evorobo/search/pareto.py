"""NSGA-II's ranking (Deb, Pratap, Agarwal and Meyarivan, 2002). Higher is better in each objective."""

import numpy as np
from numpy.typing import NDArray

from evorobo.search.base import Indices


def fronts(objectives: NDArray[np.floating]) -> Indices:
    """For each row, 0 if no other dominates it, 1 if only those of front 0 do, and so on."""
    no_worse = np.logical_and.reduce([column[:, None] >= column for column in objectives.T])
    dominates = no_worse & ~no_worse.T
    dominated_by, front = dominates.sum(axis=0), np.full(len(objectives), -1)
    while len(now := np.flatnonzero((dominated_by == 0) & (front < 0))):
        front[now] = front.max() + 1
        dominated_by -= dominates[now].sum(axis=0)
    return front


def crowding(objectives: NDArray[np.floating]) -> NDArray[np.floating]:
    """The room between each row's neighbours, summed over objectives. It is infinite at the ends."""
    room = np.zeros(len(objectives))
    for column in objectives.T:
        order = np.argsort(column, kind="stable")
        room[order[1:-1]] += (column[order[2:]] - column[order[:-2]]) / (np.ptp(column) or 1)
        room[order[[0, -1]]] = np.inf
    return room


def ranked(objectives: NDArray[np.floating]) -> Indices:
    """Rows by front, and within a front the least crowded first."""
    front, room = fronts(objectives), np.zeros(len(objectives))
    for number in np.unique(front):
        room[front == number] = crowding(objectives[front == number])
    return np.lexsort((-room, front))
