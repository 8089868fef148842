"""Shows what evorobo makes of a robot's files, before any time is spent on it."""

from pathlib import Path

from evorobo.errors import InputError
from evorobo.physics import reference_engine
from evorobo.physics.pairs import leg_of_links
from evorobo.physics.surface import starting_height
from evorobo.report.portraits import legs_figure
from evorobo.report.style import png
from evorobo.robot import Robot, World
from evorobo.robot.files import read_robot
from evorobo.robot.notes_writer import editable_notes
from evorobo.runs.results import Result
from evorobo.store import EXPERIMENT, RunFolder, Summary
from evorobo.tasks.standing import why_it_falls


def check_robot(name: str, write_toml: bool, out: Path | None) -> Result:
    robot, path, notes = read_robot(name)
    toml = path.with_suffix(".toml")
    if write_toml and toml.exists():
        raise InputError(f"{toml} already exists, and nothing is overwritten; check saves a complete one in its folder")
    if out and RunFolder(out).has(EXPERIMENT):
        raise InputError(f"{out} already exists, and nothing is overwritten; name a new folder")
    folder, problem = RunFolder.create(out, "check"), why_it_falls(reference_engine()(robot))
    if not (problem or robot.legs or notes.legs == ()):
        problem = "no legs were found; name its feet under [[legs]], or if it has none write legs = []"
    folder.write("robot.png", png(legs_figure(robot)))
    for place in [folder, RunFolder(toml.parent)][: 1 + write_toml]:
        place.write(toml.name, editable_notes(robot, notes).encode())
    folder.finish(
        {
            "robot": robot.name,
            "mass_kg": robot.mass,
            "joints": len(robot.joints),
            "driven_joints": len(robot.driven),
            "feet": len(robot.legs),
            "up": notes.up,
            "forward": notes.forward,
            "height_m": starting_height(robot, World()),
            "servos": _servos(robot),
            "assumed": list(robot.assumed),
            "stands": problem is None,
            "engine": reference_engine().name,
        }
        | ({"problem": problem} if problem else {})
        | ({"written": str(toml)} if write_toml else {})
    )
    return Result(folder.path)


def _servos(robot: Robot) -> list[Summary]:
    legs = leg_of_links(robot)
    swings, lifts = (
        {name: turn for leg in robot.legs for name, turn in getattr(leg, key)} for key in ("swing", "lift")
    )
    rows = [
        {"joint": joint.name, "leg": legs.get(link), "rest": joint.rest}
        | {"swing": swings.get(joint.name), "lift": lifts.get(joint.name)}
        | {"max_torque": joint.servo.max_torque, "max_speed": joint.servo.max_speed}
        for link, joint in sorted(enumerate(robot.joints, 1), key=lambda pair: legs.get(pair[0], len(legs)))
        if joint.driven
    ]
    return list(rows)
