"""Trials that a person runs: each gait goes to a file, and the distance is typed in."""

import re
import sys

from evorobo.brains import Built
from evorobo.errors import InputError
from evorobo.exports.player_export import commands_file
from evorobo.recovery import Measurement
from evorobo.recovery.journal import Stop, Undo
from evorobo.recovery.real_robot import RealRobot
from evorobo.search import Genomes
from evorobo.store import RunFolder, gait_text

ANSWER = re.compile(r"(?:(fell)|([-+]?\d*\.?\d+)\s*(m|cm|mm)?)(?:\s+[\"']?(.+?)[\"']?)?", re.IGNORECASE)
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
HELP = """Answer with the distance forward, such as 0.42 or 42 cm, and then any sensor CSV's path. Or:
  fell  counts as 0        redo  asks for this gait again     skip  never offers this gait again
  undo  takes back the last answer                            done  keeps the best gait so far"""


def ask(robot: RealRobot, folder: RunFolder, number: int, genome: Genomes) -> Measurement | None:
    name = f"gaits/trial-{number}"
    folder.write(f"{name}.csv", commands_file(Built(robot.model, robot.brain, genome), robot.episode, robot.bus))
    folder.write(f"{name}.txt", gait_text(genome[None]).encode())
    if number == 1:
        print(HELP, file=sys.stderr)
    while True:
        print(f"Trial {number}: play {folder.path / name}.csv\nDistance? ", end="", file=sys.stderr, flush=True)
        try:
            answer = input().strip()
        except EOFError:
            raise KeyboardInterrupt from None
        match answer.lower():
            case "skip":
                return None
            case "undo":
                raise Undo
            case "done":
                raise Stop
            case "redo":
                continue
        try:
            return _measurement(robot, answer)
        except InputError as error:
            print(error, file=sys.stderr)


def _measurement(robot: RealRobot, answer: str) -> Measurement:
    match = ANSWER.fullmatch(answer)
    if not match:
        raise InputError(HELP)
    fell, number, unit, sensors = match.groups()
    if not (fell or unit) and abs(float(number)) > robot.farthest:
        raise InputError(f"{number} m is very far for this robot; give the unit, as in {number} cm or {number} m")
    return robot.measurement(0.0 if fell else float(number) * METRES[(unit or "m").lower()], sensors=sensors)
