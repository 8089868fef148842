"""A small dog as URDF text, to be given the oddities that published files have."""

import numpy as np

from evorobo.robot import load_robot

NAMES = "front_right", "rear_right", "rear_left", "front_left"
HIPS = (0.12, -0.07), (-0.12, -0.07), (-0.12, 0.07), (0.12, 0.07)
MASS = 2 + 4 * 0.15
LIMIT = '<limit lower="-2.2" upper="2.2" effort="3" velocity="7"/>'


def words(values):
    return " ".join(map(str, np.ravel(values)))


def block(name, mass, size, at=(0, 0, 0), role="collision"):
    x, y, z = mass / 12 * (np.dot(size, size) - np.square(size))
    origin = f'<origin xyz="{words(at)}"/>'
    inertial = f'<inertial>{origin}<mass value="{mass}"/><inertia ixx="{x}" iyy="{y}" izz="{z}"/></inertial>'
    shape = f'<{role}>{origin}<geometry><box size="{words(size)}"/></geometry></{role}>' if role else ""
    return f'<link name="{name}">{inertial}{shape}</link>\n'


def hinge(name, parent, child, at, more=LIMIT, kind="revolute", axis="0 1 0"):
    ends = f'<parent link="{parent}"/><child link="{child}"/><origin xyz="{words(at)}"/><axis xyz="{axis}"/>'
    return f'<joint name="{name}" type="{kind}">{ends}{more}</joint>\n'


def dog(*, size=1.0, mass=1.0, trunk=2.0, names=NAMES, hips=HIPS, turn=None, shins="collision", knee=None, more=""):
    """`turn` is its roll, pitch and yaw in the file. `knee` changes each knee, and `{0}` stands for the leg's name."""
    text, bone, down = (
        block("trunk", mass * trunk, size * np.array([0.26, 0.1, 0.05])),
        (0.02, 0.02, 0.12),
        (0, 0, -0.06),
    )
    for leg, hip in zip(names, hips, strict=True):
        text += block(f"{leg}_thigh", mass * 0.1, size * np.array(bone), size * np.array(down))
        text += block(f"{leg}_shin", mass * 0.05, size * np.array(bone), size * np.array(down), shins)
        text += hinge(f"{leg}_hip", "trunk", f"{leg}_thigh", size * np.array([*hip, 0]))
        joint = hinge(f"{leg}_knee", f"{leg}_thigh", f"{leg}_shin", 2 * size * np.array(down), **knee or {})
        text += (joint + more).format(leg)
    if turn is not None:
        text += f'<link name="base"/><joint name="mount" type="fixed"><origin rpy="{words(turn)}"/>'
        text += '<parent link="base"/><child link="trunk"/></joint>'
    return f'<robot name="dog" xmlns:xacro="http://www.ros.org/wiki/xacro">\n{text}</robot>'


def adding(text, more):
    return text.replace("</robot>", f"{more}</robot>")


def read(folder, text, notes="", name="dog.urdf"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    (folder / name).with_suffix(".toml").write_text(notes)
    return load_robot(folder / name)


def told(robot):
    return "\n".join(robot.assumed)


def joint(robot, name):
    return next(each for each in robot.joints if each.name == name)
