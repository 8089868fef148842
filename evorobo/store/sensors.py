"""A real robot's log of one trial: time, roll, pitch and yaw, and perhaps which feet were down."""

import re
from pathlib import Path

import numpy as np

from evorobo.brains import CONTROL_RATE
from evorobo.errors import InputError
from evorobo.robot import Array
from evorobo.store.tables import is_number, read_cells

ANGLE_UNITS = {"rad": 1.0, "deg": np.pi / 180}
UNITS = {"time": {"s": 1.0, "ms": 1e-3}, "roll": ANGLE_UNITS, "pitch": ANGLE_UNITS, "yaw": ANGLE_UNITS}
LONGEST_GAP = 0.25  # Seconds.


def read_sensors(path: Path, legs: int) -> Array:
    """As rows of seconds, radians and feet. The header gives the units, as small angles could be in either."""
    (line, header), *rows = read_cells(path, "roll", "pitch") or [(1, [])]
    header = [re.sub(r"\W+", "_", word.lower()).strip("_") for word in header]
    columns: dict[int, float] = {}  # Each one's factor to seconds or radians.
    for name, units in UNITS.items():
        found = {header.index(f"{name}_{unit}"): factor for unit, factor in units.items() if f"{name}_{unit}" in header}
        if len(found) != 1:
            raise InputError(f"{path}, line {line}: the header needs one of {', '.join(f'{name}_{u}' for u in units)}")
        columns |= found
    feet = [f"foot{leg}" for leg in range(legs)]
    if missing := [name for name in feet if name not in header and set(feet) & set(header)]:
        raise InputError(f"{path}, line {line}: give a column for every foot or for none; {missing[0]} is missing")
    columns |= {header.index(name): 1.0 for name in feet if name in header}
    for line, words in rows:
        if len(words) != len(header):
            raise InputError(f"{path}, line {line}: found {len(words)} cells, but the header has {len(header)} cells")
        if wrong := [n for n in columns if not (is_number(words[n]) and np.isfinite(float(words[n])))]:
            raise InputError(f"{path}, line {line}: {header[wrong[0]]} must be a number, got {words[wrong[0]]!r}")
    values = np.array([[float(words[n]) for n in columns] for _, words in rows]).reshape(-1, len(columns))
    return np.asarray(values * list(columns.values()))


def at_ticks(log: Array, ticks: int, legs: int, source: object) -> tuple[Array, Array | None]:
    """Attitude and feet at each control tick. The first row is the start of the gait, and its heading is forward."""
    if log.ndim != 2 or log.shape[1] not in (4, 4 + legs) or len(log) < 2 or not np.isfinite(log).all():
        raise InputError(f"{source} must be rows of time, roll, pitch and yaw, and then either {legs} feet or none")
    times, wanted = log[:, 0] - log[0, 0], np.arange(ticks + 1) / CONTROL_RATE
    gaps = np.diff(np.r_[times, max(times[-1], wanted[-1])])[times <= wanted[-1]]
    if gaps.min() < 0 or gaps.max() > LONGEST_GAP:
        raise InputError(
            f"{source}: time must rise in steps of at most {LONGEST_GAP} s, for {wanted[-1]:g} s; "
            f"it does not at {times[np.argmax((gaps < 0) | (gaps > LONGEST_GAP))]:g} s"
        )
    if np.abs(log[:, 1:3]).max() > 2 * np.pi or np.ptp(log[:, 3]) > 6 * np.pi:
        raise InputError(f"{source}: its angles are too large to be radians")
    angles = np.unwrap(log[:, 1:4], axis=0)
    angles -= np.r_[np.round(angles[0, :2] / (2 * np.pi)) * 2 * np.pi, angles[0, 2]]
    if np.abs(angles[0, :2]).max() > np.pi / 2:
        raise InputError(f"{source} must start with the robot upright; is the sensor mounted upside down?")
    if times[-1] > 2 * wanted[-1] + 2:
        raise InputError(f"{source} lasts {times[-1]:g} s; it must start with the gait, which lasts {wanted[-1]:g} s")
    values = np.column_stack([np.interp(wanted, times, column) for column in np.c_[angles, log[:, 4:] > 0].T])
    return values[:, :3], values[:, 3:].round() if log.shape[1] > 4 else None
