"""Plays the exported commands on the exported robot in MuJoCo. It needs MuJoCo 3.12 or later, and nothing else."""

import csv
import json
import math
from pathlib import Path

import mujoco

STEM = __file__.removesuffix(".mujoco.py")
SETUP = json.loads(Path(f"{STEM}.play.json").read_bytes())


def play() -> list[list[float]]:
    """Returns the torso's position once the robot has settled, and after each command."""
    _, *rows = csv.reader(Path(f"{STEM}.angles.csv").read_text(encoding="utf-8").splitlines())
    model = mujoco.MjModel.from_xml_string(Path(f"{STEM}.xml").read_text(encoding="utf-8"))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("standing").id)
    mujoco.mj_step(model, data, round(SETUP["settle_seconds"] / model.opt.timestep))
    path = [data.qpos[:3].tolist()]
    for _, *angles in rows:
        data.ctrl[:] = list(map(float, angles))
        mujoco.mj_step(model, data, round(1 / SETUP["commands_per_second"] / model.opt.timestep))
        path.append(data.qpos[:3].tolist())
    return path


if __name__ == "__main__":
    start, *path = play()
    speed = math.dist(start[:2], path[-1][:2]) * SETUP["commands_per_second"] / len(path)
    print(
        json.dumps(
            {"speed_m_s": speed, "x_m": path[-1][0] - start[0], "y_m": path[-1][1] - start[1]} | SETUP["confirmed"]
        )
    )
