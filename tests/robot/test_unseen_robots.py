"""Robots that come as a URDF alone: their legs, pose and strokes are worked out, and their errors mended."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from builders import lump
from hypothesis import given, settings
from hypothesis import strategies as st

from evorobo import InputError
from evorobo.brains import PeriodicGait, tripod
from evorobo.physics import BulletEngine, LaneEngine
from evorobo.robot import Box, Capsule, Inertia, Joint, Link, Pose, Robot, Servo, Sphere, load_robot
from evorobo.robot.anatomy import limbs, upright
from evorobo.robot.files import read_robot, robot_files
from evorobo.shipped import locate
from evorobo.tasks import distance
from evorobo.tasks.standing import why_it_falls

X, Y, Z = np.eye(3)


def bare(robot, folder, notes=None):
    (folder / "r.urdf").write_bytes(robot_files(robot)["robot.urdf"])
    if notes:
        (folder / "r.toml").write_text(notes)
    return load_robot(folder / "r.urdf")


def built(*chains):
    """Each chain is a hip, a heading, and for each segment its axis and its extent. All are drawn out straight."""
    torso = Box((0.3, 0.14, 0.04))
    links = [Link("torso", Inertia.of_box(torso, 1.5), (torso,))]
    for hip, heading, segments in chains:
        origin, parent = Pose(tuple(hip), (0, 0, heading)), 0
        for axis, extent in segments:
            along = (0, np.pi / 2 * bool(extent[0]), 0)
            shape = Capsule(0.01, np.linalg.norm(extent), Pose(tuple(extent / 2), along))
            joint = Joint(f"j{len(links)}", origin, tuple(axis), Servo(3.0, 7.0), -2.5, 2.5)
            links.append(Link(f"l{len(links)}", lump(0.05, extent / 2, 0.02), (shape,), parent, joint))
            origin, parent = Pose(tuple(extent)), len(links) - 1
    return Robot("built", tuple(links))


def legged(pairs, segments, sprawls):
    hips = [
        ((x, side * 0.09, 0), side * np.pi / 2 * sprawls) for x in np.linspace(0.14, -0.14, pairs) for side in (1, -1)
    ]
    return [(hip, heading, segments) for hip, heading in hips]


UPRIGHT_2 = [(Y, -0.1 * Z), (Y, -0.1 * Z)]
UPRIGHT_4 = [(X, -0.03 * Z), (Y, -0.08 * Z), (Y, -0.08 * Z), (Y, -0.05 * Z)]
SPRAWLED_2 = [(Z, 0.05 * X), (Y, 0.14 * X)]
SPRAWLED_3 = [(Z, 0.04 * X), (Y, 0.08 * X), (Y, 0.12 * X)]
SPRAWLED_4 = [(Z, 0.04 * X), (Y, 0.07 * X), (Y, 0.07 * X), (Y, 0.07 * X)]


@pytest.mark.parametrize(
    ("pairs", "segments", "sprawls"),
    [(2, UPRIGHT_2, False), (2, UPRIGHT_4, False), (3, SPRAWLED_2, True), (3, SPRAWLED_3, True), (4, SPRAWLED_4, True)],
)
def test_straight_legs_of_any_kind_stand_and_walk(tmp_path, pairs, segments, sprawls):
    robot = bare(built(*legged(pairs, segments, sprawls)), tmp_path)
    feet = [leg.foot for leg in robot.legs]
    toes = np.array([limb.places[-1] for limb in limbs(robot, feet)])
    assert list(np.sign(toes[:, 1])) == [-1] * pairs + [1] * pairs
    assert (np.diff(toes[:pairs, 0]) < 0).all()
    assert (np.diff(toes[pairs:, 0]) > 0).all()
    for stroke, direction in ("swing", -X), ("lift", -Z):
        turns = {name: turn for leg in robot.legs for name, turn in getattr(leg, stroke)}
        posed = robot.with_joints(replace(j, rest=j.rest + 0.2 * turns.get(j.name, 0)) for j in robot.joints)
        moves = np.array([limb.places[-1] for limb in limbs(posed, feet)]) - toes
        assert (moves @ direction > 0.6 * np.linalg.norm(moves, axis=1)).all()
    engine = BulletEngine(robot)
    assert why_it_falls(engine) is None
    assert distance(engine.run(PeriodicGait(robot), tripod(robot)[None]))[0] > 0.3


def test_a_head_a_tail_and_a_pair_of_arms_are_no_legs(tmp_path):
    spine = [((0.17, 0, 0), 0, SPRAWLED_3), ((-0.17, 0, 0), np.pi, SPRAWLED_3)]
    arms = [((0, y, 0.2), 0, [(Y, 0.05 * X), (Y, 0.05 * X)]) for y in (0.05, -0.05)]
    on_the_back = ((0.1, 0, 0.02), 0, [(Y, 0.1 * Z), (Y, 0.1 * Z)])
    robot = bare(built(*legged(2, UPRIGHT_2, False), *spine, *arms, on_the_back), tmp_path)
    assert sorted(leg.foot for leg in robot.legs) == [2, 4, 6, 8]


def test_a_humanoid_faces_across_its_hips(tmp_path):
    legs, arms = ([((0, side * y, z), 0, UPRIGHT_4) for side in (1, -1)] for y, z in ((0.05, 0), (0.15, 0.25)))
    robot = bare(built(*legs, *arms), tmp_path)
    assert ([leg.foot for leg in robot.legs], robot.joints[0].origin.xyz) == ([8, 4], (0, 0.05, 0))


@pytest.mark.parametrize("name", ["hexapod", "quadruped", "biped", "snake"])
def test_the_shipped_robots_legs_are_found_without_their_notes(tmp_path, name):
    found = load_robot(shutil.copy(locate("robot", name, ".urdf"), tmp_path))
    assert [leg.foot for leg in found.legs] == [leg.foot for leg in load_robot(name).legs]
    assert why_it_falls(LaneEngine(found)) is None


@settings(max_examples=6)
@given(st.sampled_from(["y", "-y"]), st.sampled_from(["x", "z", "-x", "-z"]), st.booleans())
def test_other_axes_are_guessed_or_told(tmp_path_factory, up, forward, told):
    from evorobo.robot.anatomy import AXES

    robot = built(*legged(2, UPRIGHT_2, False))
    ours = np.array([AXES[forward], np.cross(AXES[up], AXES[forward]), AXES[up]])
    names = {tuple(axis): name for name, axis in AXES.items()}
    turned = upright(robot, names[tuple(ours @ Z)], names[tuple(ours @ X)])
    found = bare(turned, tmp_path_factory.mktemp("axes"), f'up = "{up}"\nforward = "{forward}"' * told)
    facing = -1 if "-" in forward and not told else 1
    hips = [joint.origin.xyz for joint in robot.joints[::2]]
    np.testing.assert_allclose(
        [joint.origin.xyz for joint in found.joints[::2]], np.multiply(hips, (facing, facing, 1)), atol=1e-9
    )


def test_notes_override_the_pose_the_feet_and_the_height(tmp_path):
    legs = "".join(f'[[legs]]\nfoot = "l{n}"\n' for n in (2, 4, 6, 8))
    robot = bare(
        built(*legged(2, UPRIGHT_2, False)),
        tmp_path,
        f"height = 0.3\njoints.j2.rest = 1.0\n{legs}lift = {{ j8 = 0.1 }}",
    )
    assert [leg.foot for leg in robot.legs] == [2, 4, 6, 8]
    assert (robot.joints[1].rest, robot.legs[3].lift) == (1.0, (("j8", 0.1),))
    assert LaneEngine(robot, settle=0).stepper(1).frames()[0, 2] == pytest.approx(0.3)


def flawed():
    robot = built(*legged(2, UPRIGHT_2, False))
    torso, thigh, shin = robot.links[:3]
    robot = robot.with_links(
        {
            0: replace(torso, inertia=Inertia.of(1.5, (0, 0, 0), np.eye(3))),
            1: replace(thigh, inertia=Inertia()),
            2: replace(
                shin,
                inertia=Inertia.of(0.1, (0, 0, 0), np.diag([1, 1, 3]) * 1e-5),
                shapes=(Sphere(0.01, Pose((0, 0, -0.1))),),
            ),
        }
    )
    return robot.with_joints(replace(joint, servo=Servo(1000.0, 1000.0)) for joint in robot.joints)


def test_made_up_inertias_and_servos_are_replaced_and_told(tmp_path, caplog):
    robot = bare(flawed(), tmp_path, "joints.j8.max_torque = 500")
    torso, thigh, shin = (link.inertia for link in robot.links[:3])
    assert np.diag(torso.tensor) == pytest.approx(1.5 / 12 * np.array([0.0212, 0.0916, 0.1096]))
    assert 0 < thigh.mass < 1e-4
    assert (*shin.centre, *np.diag(shin.tensor)) == pytest.approx((0, 0, -0.1, 4e-6, 4e-6, 4e-6))
    assert 1 < robot.joints[0].servo.max_torque < 3
    assert robot.joints[7].servo == Servo(500, 12)
    for told in "too large for their shapes were replaced from the shapes: torso", "Impossible", "no mass", "Efforts":
        assert told in caplog.text
    assert why_it_falls(BulletEngine(robot)) is None


def test_a_stored_robot_is_not_repaired(tmp_path):
    """Nor is one that version 0.1.0 stored, whose notes have no key to say so."""
    joints = "".join(
        f"j{n} = {{ rest = 0.0, gain = 20.0, rotor_inertia = 0.0, hits_parent = false }}\n" for n in range(1, 9)
    )
    for notes in robot_files(flawed())["robot.toml"].decode(), f"legs = []\n[joints]\n{joints}":
        robot = bare(flawed(), tmp_path, notes)
        assert (robot.links[0], robot.joints, robot.legs) == (flawed().links[0], flawed().joints, ())


@pytest.mark.parametrize(
    ("name", "mass", "joints", "feet"),
    [
        ("pexod", 2.495, 18, 6),
        ("phantomx", 1.56, 18, 6),
        ("go1", 13.1, 12, 4),
        ("solo", 2.178, 8, 4),
        ("minitaur", 6, 16, 8),
    ],
)
def test_other_peoples_robots_stand_and_are_stored_exactly(data, tmp_path, engine, name, mass, joints, feet):
    robot = load_robot(*data.glob(f"urdf/**/{name}.urdf"))
    assert (robot.mass, len(robot.joints), len(robot.legs)) == (pytest.approx(mass, abs=2e-3), joints, feet)
    assert all(joint.lower < joint.rest < joint.upper for joint in robot.joints)
    assert all(np.trace(link.inertia.tensor) < link.inertia.mass * robot.size**2 / 4 for link in robot.links)
    assert why_it_falls(engine(robot)) is None
    for file, content in robot_files(robot).items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_bytes(content)
    assert robot_files(replace(load_robot(tmp_path), assumed=robot.assumed)) == robot_files(robot)


@pytest.mark.parametrize(
    ("name", "mass", "joints", "feet", "forward"),
    [
        ("kraby/**/*.urdf", 1.65, 18, 6, "y"),
        ("bolt/**/*.urdf", 1.25, 6, 2, "x"),
        ("spotmicro/**/*.xacro", 5.3, 12, 4, "x"),
        ("mini_pupper/**/*.urdf.xacro", 0.35, 12, 4, "x"),
        ("stanford_pupper/**/*.urdf", 2.14, 12, 4, "-y"),
        ("go2_menagerie/**/*.xml", 15.21, 12, 4, "x"),
    ],
)
def test_other_peoples_robots_are_read_as_published(data, name, mass, joints, feet, forward):
    robot, _, notes = read_robot(*data.glob(f"urdf/{name}"))
    assert (robot.mass, len(robot.driven), len(robot.legs)) == (pytest.approx(mass, abs=6e-3), joints, feet)
    assert notes.forward == forward


def test_a_planar_biped_is_refused_at_its_joint(data):
    with pytest.raises(InputError, match=r"line 115, joint 'torso_to_rightleg'.*'-1\.57\.'"):
        load_robot(*data.glob("urdf/biped2d/*.urdf"))
