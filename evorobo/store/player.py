"""Plays this folder's gaits on a real robot, and finds one that works after damage. It needs only NumPy.

Fill in `send`, hold the robot off the ground for the first try, and run:

    python player.py stand              Go to the standing pose.
    python player.py play 0             Play a gait by its number in gaits.csv, or from a file that evorobo wrote.
    python player.py recover log.csv    Intelligent Trial and Error. The same file again goes on where it stopped.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


def send(ids: list[int], angles: list[float]) -> None:
    """Fill this in: move each servo to its angle, in radians. It is called 60 times a second, and must not wait."""
    print(" ".join(f"{servo}:{angle:.3f}" for servo, angle in zip(ids, angles)))  # noqa: B905


def measure(gait: int) -> float | None:
    """Plays a gait, and returns the metres that it went forward, or None to skip it. Odometry could do this."""
    answer = input(f"Gait {gait}. Put the robot at the start and press Enter, or type skip: ").strip().lower() or "redo"
    while answer not in ("skip", "fell"):
        if answer == "redo":
            play(commands(gait))
        answer = input("Metres forward, or fell, redo or skip: ").strip().lower()
        if answer.lstrip("+-").replace(".", "", 1).isdigit() and abs(float(answer)) < DATA["farthest"]:
            return float(answer)
    return 0.0 if answer == "fell" else None


def commands(gait: int) -> Any:
    """A row of servo angles for each tick. The motion ramps in from the standing pose, within the joints' limits."""
    ticks = np.arange(DATA["ticks"])
    ramp = np.minimum(1, (ticks + 1) / DATA["ramp_ticks"]).astype(np.float32)[:, None]
    period = DATA["tables"][list(DATA["numbers"]).index(gait)]
    return _for_servos(np.clip(DATA["rest"] + ramp * period[ticks % len(period)], DATA["lower"], DATA["upper"]))


def _for_servos(angles: Any) -> Any:
    return DATA["zeros"] + DATA["signs"] * angles


def play(rows: Any) -> None:
    """In real time. The robot then eases back to standing, also if it is interrupted."""
    standing = row = _for_servos(DATA["rest"])
    try:
        for row in _paced(rows):
            send(DATA["ids"].tolist(), row.tolist())
    finally:
        for easing in _paced(np.linspace(row, standing, 31)[1:]):
            send(DATA["ids"].tolist(), easing.tolist())


def _paced(rows: Any) -> Any:
    start = time.monotonic()
    for tick, row in enumerate(rows):
        time.sleep(max(0.0, start + tick / DATA["rate"] - time.monotonic()))
        yield row


def recover(log: Path, measure: Callable[[int], float | None] = measure) -> int | None:
    """Cully, Clune, Tarapore and Mouret (2015), with their constants. Returns the gait that went farthest."""
    numbers, prior, places = list(DATA["numbers"]), DATA["distances"].astype(float), DATA["descriptors"].astype(float)
    if not log.exists():
        log.write_text("gait,distance_m\n")
    while True:
        rows = [line.split(",") for line in log.read_text().split()[1:]]
        tried = [numbers.index(int(gait)) for gait, distance in rows if distance]
        measured = np.array([float(distance) for _, distance in rows if distance])
        apart = np.sqrt(5) / 0.4 * np.linalg.norm(places[:, None] - places[tried], axis=2)
        kernel = (1 + apart + apart**2 / 3) * np.exp(-apart)
        weights = np.linalg.solve(kernel[tried] + 0.001 * np.eye(len(tried)), kernel.T).T
        mean = prior + weights @ (measured - prior[tried])
        mean[[numbers.index(int(gait)) for gait, distance in rows if not distance]] = -np.inf
        if len(tried) >= 20 or measured.max(initial=-1e9) > 0.9 * mean.max():
            return int(numbers[tried[measured.argmax()]]) if tried else None
        gait = int(numbers[np.argmax(mean + 0.05 * np.sqrt((1 - (weights * kernel).sum(axis=1)).clip(0)))])
        distance = measure(gait)
        with log.open("a") as file:
            file.write(f"{gait},{'' if distance is None else distance}\n")


def main(command: str = "", argument: str = "", *others: str) -> None:
    if command == "stand":
        play([])
    elif command == "play" and argument.isdigit() and int(argument) in DATA["numbers"]:
        play(commands(int(argument)))
    elif command == "play" and Path(argument).is_file():
        play(np.loadtxt(argument, delimiter=",", skiprows=1, encoding="utf-8")[:, 1:])
    elif command == "recover" and argument:
        print(f"The best gait is {recover(Path(argument))}.")
    else:
        sys.exit(f"There is no gait {argument!r} in gaits.csv, and no such file." if command == "play" else __doc__)


DATA = dict(np.load(Path(__file__).with_name("gaits.npz")))

if __name__ == "__main__":
    main(*sys.argv[1:])
