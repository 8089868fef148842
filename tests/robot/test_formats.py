"""xacro, MJCF and SDF, and the joints that files describe in their own ways."""

import shutil

import mujoco
import numpy as np
import pytest
from dogs import LIMIT, MASS, adding, block, dog, hinge, joint, read, told

import evorobo
from evorobo import InputError
from evorobo.brains import PeriodicGait, tripod
from evorobo.exports.models import mjcf
from evorobo.physics import LaneEngine
from evorobo.robot import Mimic, Spring, World, load_robot
from evorobo.robot.files import robot_files
from evorobo.tasks import distance
from evorobo.tasks.standing import why_it_falls

XACRO = '<robot xmlns:xacro="http://www.ros.org/wiki/xacro">{}</robot>'


def template(tmp_path, more=""):
    """In a folder that is not named after its package."""
    (tmp_path / "main/urdf").mkdir(parents=True, exist_ok=True)
    (tmp_path / "main/package.xml").write_text("<package><name>hound</name></package>")
    (tmp_path / "main/urdf/servo.xacro").write_text(XACRO.format('<xacro:property name="top" value="${3 + 4}"/>'))
    head = f'<xacro:include filename="$(find hound)/urdf/servo.xacro"/><xacro:arg name="effort" default="3"/>{more}'
    text = dog().replace('effort="3" velocity="7"', 'effort="$(arg effort)" velocity="${top}"')
    return text.replace("<link", f"{head}<link", 1)


def test_a_template_is_expanded_with_its_package_and_its_arguments(tmp_path):
    name = "main/urdf/dog.urdf.xacro"
    assert read(tmp_path, template(tmp_path), name=name) == read(tmp_path, dog())
    assert read(tmp_path, template(tmp_path), "arguments.effort = 2.5", name).joints[0].servo.max_torque == 2.5


def test_a_sensor_from_a_package_that_is_absent_is_left_out(tmp_path):
    scanner = '<xacro:include filename="$(find no_such_lidar)/lidar.xacro"/><xacro:lidar parent="trunk"/>'
    robot = read(tmp_path, template(tmp_path, scanner), name="main/urdf/dog.xacro")
    assert robot.mass == pytest.approx(MASS)
    assert "package://no_such_lidar/lidar.xacro, xacro:lidar" in told(robot)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('<a b="$(arg colour)"/>', r"colour.*dog\.toml, as arguments"),
        ("<xacro:leg/>", "unknown macro name: xacro:leg"),
        ('<xacro:include filename="legs.xacro"/>', r"No such file.*legs\.xacro"),
        ('<xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/>', "recursion"),
    ],
)
def test_a_template_that_fails_gets_a_message(tmp_path, more, message):
    with pytest.raises(InputError, match=f"dog.xacro: xacro cannot expand.*{message}"):
        read(tmp_path, template(tmp_path, more), name="main/urdf/dog.xacro")


def test_a_run_stores_the_expanded_robot_and_expands_nothing(tmp_path):
    robot = read(tmp_path, template(tmp_path), name="main/urdf/dog.xacro")
    settings = {
        "evaluations": 32,
        "confirm": {"random": 1, "best": 1},
        "episode": {"seconds": 0.2},
        "workers": 1,
        "progress": False,
    }
    run = evorobo.repertoire(tmp_path / "main/urdf/dog.xacro", out=tmp_path / "run", **settings)
    shutil.move(tmp_path / "main", run.folder)
    assert run.robot.joints == robot.joints
    with pytest.raises(InputError, match="a run keeps its robot as plain URDF"):
        load_robot(run.folder / "main/urdf/dog.xacro")
    shutil.copy(run.folder / "main/urdf/dog.xacro", run.folder / "robot.urdf")
    with pytest.raises(InputError, match="this is a template"):
        load_robot(run.folder)


MJCF = """<mujoco model="odd"><compiler meshdir="gone"/>
<asset><mesh name="skin" file="skin.obj"/><texture name="fur" type="2d" file="fur.png"/>
<material name="fur" texture="fur"/></asset>
<default><geom type="capsule" size="0.02" material="fur"/><joint range="-90 90" damping="0.1"/></default>
<worldbody><geom type="plane" size="1 1 1"/><body name="ball" pos="1 1 1"><freejoint/><geom type="sphere"/></body>
<body name="trunk" pos="0 0 1"><freejoint/><geom type="ellipsoid" size="0.2 0.1 0.05"/>
  <geom type="mesh" mesh="skin" contype="0" conaffinity="0" density="0"/>
  <body name="arm" pos="0.2 0 0" euler="10 20 30"><geom fromto="0 0 0 0.1 0 0"/>
    <joint name="yaw" axis="0 0 1" pos="0.01 0.02 0" ref="20" armature="0.01" frictionloss="0.2"/>
    <joint name="reach" type="slide" axis="1 0 1" range="-0.1 0.1"/>
    <body name="fixed" pos="0.1 0 0" euler="0 40 0"><geom type="box" size="0.01 0.02 0.03"/>
      <body name="hand" pos="0 0.05 0"><geom fromto="0 0 0 0 0 -0.1"/>
        <joint name="wrist" axis="0 1 0" pos="0 0 0.03" stiffness="5" springref="10"/>
        <body name="finger" pos="0 0 -0.1"><geom type="sphere"/><joint name="curl" axis="1 0 0" ref="5"/></body>
</body></body></body></body></worldbody>
<equality><joint joint1="curl" joint2="yaw" polycoef="0.1 -0.5 0 0 0"/><connect name="strut" body1="hand"
  body2="trunk" anchor="0 0 0"/></equality>
<actuator><motor joint="yaw" gear="4" ctrlrange="-0.5 0.5"/>
<position joint="reach" kp="9" forcerange="-30 30"/></actuator>
<keyframe><key name="home" qpos="1 1 1 1 0 0 0  0 0 1 1 0 0 0  0.3 0.05 0.2 0"/></keyframe></mujoco>"""


def test_mjcf_gives_the_bodies_that_mujoco_moves(tmp_path):
    robot = read(tmp_path, MJCF, name="odd.xml")
    seen = MJCF.replace('file="skin.obj"', 'vertex="0 0 0 1 0 0 0 1 0 0 0 1"')
    model = mujoco.MjModel.from_xml_string(seen.replace('file="fur.png"', 'builtin="flat" width="2" height="2"'))
    data, masses = mujoco.MjData(model), model.body_mass[2:]
    assert robot.mass == pytest.approx(masses.sum(), rel=1e-4)
    for angles in np.random.default_rng(0).uniform(-1, 1, (3, 4)):
        data.qpos[14:] = angles
        mujoco.mj_forward(model, data)
        assert robot.centre_of_mass(angles) == pytest.approx(data.subtree_com[2] - (0, 0, 1), abs=1e-5)
        positions, rotations = robot.link_poses(angles)
        assert positions[-1] == pytest.approx(data.body("finger").xpos - (0, 0, 1))
        assert rotations[-1].ravel() == pytest.approx(data.body("finger").xmat)
    yaw, reach, wrist, curl = robot.joints
    assert (yaw.servo.max_torque, yaw.friction, yaw.rotor_inertia, yaw.damping, yaw.rest) == (2, 0.2, 0.01, 0.1, 0.3)
    assert (reach.slides, reach.servo.max_torque, reach.upper, reach.rest) == (True, 30, 0.1, 0.05)
    assert (wrist.passive, wrist.spring) == (True, pytest.approx(Spring(5, np.radians(10))))
    assert curl.mimic == Mimic("yaw", -0.5, pytest.approx(0.1 + np.radians(5 + 10)))
    assert "they were opened at: strut" in told(robot)


def test_an_exported_mjcf_reads_back_and_walks_the_same(tmp_path, hexapod):
    notes = "servos.max_speed = 5.8\n" + robot_files(hexapod)["robot.toml"].decode().replace("repair = false", "")
    robot = read(tmp_path, mjcf(hexapod, World())["robot.xml"].decode(), notes, "again.xml")
    assert [each.servo for each in robot.joints] == [each.servo for each in hexapod.joints]
    walked = [distance(LaneEngine(each).run(PeriodicGait(each), tripod(each)[None]))[0] for each in (robot, hexapod)]
    assert walked[0] == pytest.approx(walked[1], rel=0.05)


def test_a_home_pose_is_kept_and_a_planar_rig_is_removed(tmp_path):
    leg = """<body pos="{} {} 0"><joint/><geom fromto="0 0 0 0 0 -0.1"/>
    <body pos="0 0 -0.1"><joint/><geom fromto="0 0 0 0 0 -0.1"/></body></body>"""
    legs = "".join(leg.format(x, y) for x in (0.1, -0.1) for y in (0.07, -0.07))
    text = f"""<mujoco><default><joint axis="0 1 0"/><geom type="capsule" size="0.01"/></default><worldbody>
    <body><joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/><joint/>
    <geom type="box" size="0.1 0.05 0.02"/>{legs}</body></worldbody>
    <keyframe><key name="home" qpos="0 0.2 0 {"-0.3 0.6 " * 4}"/></keyframe></mujoco>"""
    robot = read(tmp_path, text, name="planar.xml")
    assert (robot.rest.tolist(), len(robot.legs)) == ([-0.3, 0.6] * 4, 4)
    assert "hold it to the world were removed" in told(robot)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<mujoco><worldbody><body><joint/></body></worldbody></mujoco>", "MuJoCo cannot compile it.*mass"),
        ("<mujoco><wrldbody/></mujoco>", "MuJoCo cannot compile it.*wrldbody"),
        (MJCF.replace('contype="0"', ""), "cannot find the mesh 'skin.obj'"),
        ("<sdf><model/></sdf>", "rod -f odd.xml -o robot.urdf"),
    ],
    ids=["massless", "misspelt", "mesh", "sdf"],
)
def test_another_format_that_fails_gets_a_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, name="odd.xml")


def test_knees_that_mimic_their_hips_bend_with_them(tmp_path):
    robot = read(tmp_path, dog(knee={"more": LIMIT + '<mimic joint="{0}_hip" multiplier="-2" offset="0.1"/>'}))
    hip, knee = robot.joints[:2]
    assert (knee.rest, hip.lower, hip.upper) == pytest.approx((0.1 - 2 * hip.rest, -1.05, 1.15))
    assert abs(hip.rest) > 0.3
    assert [name for name, _ in robot.legs[0].lift] == ["front_right_hip"]
    assert why_it_falls(LaneEngine(robot)) is None


def test_legs_that_telescope_stand_and_walk(tmp_path, engine):
    limit = '<limit lower="-0.02" upper="0.08" effort="60" velocity="0.5"/>'
    robot = read(tmp_path, dog(knee={"kind": "prismatic", "axis": "0 0 1", "more": limit}))
    assert dict(robot.legs[0].lift)["front_right_knee"] < -0.02
    assert why_it_falls(engine(robot)) is None
    assert distance(engine(robot).run(PeriodicGait(robot), tripod(robot)[None]))[0] > 0.1


def test_the_notes_make_a_joint_passive_with_a_spring_and_check_writes_them_back(tmp_path):
    notes = "".join(
        f"joints.{end}_{side}_knee = {{ max_torque = 0, stiffness = 8, neutral = -0.8, damping = 0.1 }}\n"
        for end in ("front", "rear")
        for side in ("left", "right")
    )
    robot = read(tmp_path, dog(), f"servos.max_torque = 4\n{notes}")
    assert (robot.driven, robot.joints[1].rest, robot.joints[1].servo.max_torque) == ([0, 2, 4, 6], -0.8, 0)
    checked = evorobo.check(tmp_path / "dog.urdf", out=tmp_path / "check")
    assert (checked.summary["stands"], checked.summary["driven_joints"]) == (True, 4)
    assert read(tmp_path, dog(), (checked.folder / "dog.toml").read_text()).links[2] == robot.links[2]


@pytest.mark.parametrize(
    "closing",
    [
        hinge("{0}_pin", "{0}_rod", "{0}_shin", (0, 0, -0.1), "", "continuous"),
        '<gazebo><joint name="{0}_pin"><parent>{0}_rod</parent><child>{0}_shin</child></joint></gazebo>',
        '<loop_joint name="{0}_pin"><link1 link="{0}_rod"/><link2 link="{0}_shin"/></loop_joint>',
    ],
    ids=["two parents", "gazebo", "drake"],
)
def test_a_loop_is_opened_and_its_unpowered_joints_stay_unpowered(tmp_path, closing):
    rod = block("{0}_rod", 0.01, (0.005, 0.005, 0.1), (0, 0, -0.05))
    rod += hinge("{0}_crank", "{0}_thigh", "{0}_rod", (0.03, 0, 0), "", "continuous")
    robot = read(tmp_path, dog(more=rod + closing))
    assert "they were opened at: front_right_pin" in told(robot)
    assert [each.passive for each in robot.joints] == [False, False, True] * 4


def test_a_joint_with_neither_effort_nor_transmission_is_passive(tmp_path):
    tail = block("tail", 0.05, (0.1, 0.01, 0.01), (-0.05, 0, 0)) + hinge("wag", "trunk", "tail", (-0.13, 0, 0), "")
    motors = '<transmission><joint name="{0}_hip"/></transmission><transmission><joint name="{0}_knee"/></transmission>'
    assert joint(read(tmp_path, adding(dog(more=motors), tail)), "wag").passive
    assert joint(read(tmp_path, adding(dog(), tail)), "wag").driven
