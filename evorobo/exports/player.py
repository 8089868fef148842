"""Plays this folder's gaits on a real robot, and finds one that works after damage. It needs only NumPy.

Fill in `send`, hold the robot off the ground for the first try, and run:

    python player.py stand              Go to the standing pose, a servo at a time. Do this before the others.
    python player.py play 0             Play a gait by its number in gaits.csv, or from a file that evorobo wrote.
    python player.py recover log.csv    Intelligent Trial and Error. The same file again goes on where it stopped.
"""

from __future__ import annotations

import csv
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
    typed = input(f"Gait {gait}. Put the robot at the start and press Enter, or type skip: ")
    answer = "skip" if typed.strip().lower() == "skip" else "redo"
    while answer not in ("skip", "fell"):
        if answer == "redo":
            play(commands(gait))
        answer = input(f"Metres forward, up to {DATA['farthest']:.1f}; or fell, redo or skip: ").strip().lower()
        if answer.lstrip("+-").replace(".", "", 1).isdigit() and abs(float(answer)) < DATA["farthest"]:
            return float(answer)
    return 0.0 if answer == "fell" else None


def commands(gait: int) -> Any:
    """A row of servo angles for each tick. The motion ramps in from the standing pose, within the joints' limits."""
    ticks = np.arange(DATA["ticks"])
    ramp = np.minimum(1, (ticks + 1) / DATA["ramp_ticks"]).astype(np.float32)[:, None]
    period = DATA["tables"][list(DATA["numbers"]).index(gait)]
    return _for_servos(np.clip(DATA["rest"] + ramp * period[ticks % len(period)], DATA["lower"], DATA["upper"]))


def read_commands(path: Path) -> Any:
    """Refuses a file that is not for these servos."""
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").strip().splitlines() or [""])
    if [name.lstrip("'") for name in header] != ["time_s", *DATA["joints"]] or not rows:
        sys.exit(f"{path} is no file of commands for this robot, whose columns are time_s and the joints.")
    angles = (np.array(rows, float)[:, 1:] - DATA["zeros"]) * DATA["signs"]
    is_within = (angles > DATA["lower"] - 1e-3) & (angles < DATA["upper"] + 1e-3)
    if not is_within.all() or np.abs(angles[0] - DATA["rest"]).max() > 0.1:
        sys.exit(f"{path} leaves the joints' limits or does not start from standing; export with the same servos.")
    return _for_servos(angles)


def stand() -> None:
    """Where the servos are is unknown, so they go at their own speed, but one at a time."""
    for servo, angle in zip(DATA["ids"].tolist(), _for_servos(DATA["rest"]).tolist()):  # noqa: B905
        send([servo], [angle])
        time.sleep(0.5)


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
        stand()
    elif command == "play" and argument.isdigit() and int(argument) in DATA["numbers"]:
        play(commands(int(argument)))
    elif command == "play" and Path(argument).is_file():
        play(read_commands(Path(argument)))
    elif command == "recover" and argument and not DATA["goes_forward"]:
        sys.exit("These gaits go in all directions, and recovery needs a repertoire of forward ones.")
    elif command == "recover" and argument:
        try:
            best = recover(Path(argument))
        except (EOFError, KeyboardInterrupt):
            sys.exit("\nStopped. The same command goes on from here.")
        print("No gait was measured." if best is None else f"The best gait is {best}.")
    else:
        sys.exit(f"There is no gait {argument!r} in gaits.csv, and no such file." if command == "play" else __doc__)


DATA = dict(np.load(Path(__file__).with_name("gaits.npz")))

if __name__ == "__main__":
    main(*sys.argv[1:])
