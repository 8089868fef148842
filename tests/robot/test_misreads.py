"""Files that load, but would mean another robot than their author's."""

import numpy as np
import pytest
import trimesh
from dogs import HIPS, LIMIT, MASS, NAMES, adding, block, dog, hinge, joint, read, told

from evorobo.physics import LaneEngine
from evorobo.physics.surface import starting_height
from evorobo.robot import World
from evorobo.robot.anatomy import limbs
from evorobo.tasks.standing import why_it_falls

QUARTER = np.pi / 2


def toes(robot):
    return np.array([limb.places[-1] for limb in limbs(robot, robot.tips)])


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return read(tmp_path_factory.mktemp("dog"), dog())


def test_a_sound_robot_is_told_only_of_its_heading_and_its_pose(sound):
    assert [line[:12] for line in sound.assumed] == ["Forward is x", "It stands on"]


@pytest.mark.parametrize(
    ("names", "turn", "forward"),
    [
        (("FR", "RR", "RL", "FL"), (0, 0, 2 * QUARTER), "-x"),
        (("rf", "rh", "lh", "lf"), (0, 0, QUARTER), "y"),
        (("rightFore", "rightHind", "leftHind", "leftFore"), (0, 0, -QUARTER), "-y"),
        (("R1", "R2", "L2", "L1"), (0, 0, 2 * QUARTER), "-x"),
        (("fr", "br", "bl", "fl"), (-QUARTER, QUARTER, 0), "-z"),
        (("FR", "HR", "HL", "FL"), (2 * QUARTER, 0, 0), "x"),
    ],
)
def test_names_say_which_way_it_faces(tmp_path, sound, names, turn, forward):
    robot = read(tmp_path, dog(names=names, turn=turn))
    assert f"Forward is {forward}, by the names" in told(robot)
    assert [robot.links[foot].name for foot in robot.tips] == [f"{name}_shin" for name in names]
    assert toes(robot) == pytest.approx(toes(sound), abs=1e-4)


def test_without_names_the_hinges_decide_even_against_the_bodys_length(tmp_path):
    robot = read(tmp_path, dog(names="abcd", hips=np.multiply(HIPS, (0.5, 2)), turn=(0, 0, QUARTER)))
    assert "Forward is y, by the way its legs bend" in told(robot)
    assert all(leg.swing for leg in robot.legs)


def test_a_heading_in_which_no_foot_can_move_is_named(tmp_path):
    assert "No foot can move forward" in told(read(tmp_path, dog(), 'forward = "y"'))


@pytest.mark.parametrize(("up", "forward"), [("z", "y"), ("y", "z")])
def test_a_round_hexapod_has_no_leg_dead_ahead(tmp_path, up, forward):
    text = block("trunk", 1, (0.12, 0.12, 0.03))
    for n, angle in enumerate(np.arange(6) * np.pi / 3):
        at = f'{0.1 * np.cos(angle)} {0.1 * np.sin(angle)} 0" rpy="0 0 {angle}'
        text += block(f"a{n}", 0.05, (0.04, 0.02, 0.02), (0.02, 0, 0)) + hinge(
            f"p{n}", "trunk", f"a{n}", at, axis="0 0 1"
        )
        text += block(f"b{n}", 0.05, (0.12, 0.02, 0.02), (0.06, 0, 0)) + hinge(f"q{n}", f"a{n}", f"b{n}", (0.04, 0, 0))
    mount = hinge("mount", "base", "trunk", f'0 0 0" rpy="{-QUARTER * (up == "y")} 0 0', kind="fixed")
    robot = read(tmp_path, f'<robot><link name="base"/>{mount}{text}</robot>')
    assert f"Forward is {forward}, by its symmetry" in told(robot)
    assert np.sign(toes(robot)[:, 1]).tolist() == [-1, -1, -1, 1, 1, 1]
    assert (toes(robot)[:, 2] < -0.05).all()


@pytest.mark.parametrize(("shins", "words"), [("visual", "by their visual shapes"), ("", "got a rod")])
def test_shins_with_no_collision_shape_are_still_the_feet(tmp_path, sound, shins, words):
    robot = read(tmp_path, dog(shins=shins))
    assert robot.tips == sound.tips
    assert starting_height(robot, World()) == pytest.approx(starting_height(sound, World()), abs=5e-3)
    assert words in told(robot)


def test_a_foot_that_is_only_visual_lengthens_its_leg(tmp_path, sound):
    foot = block("{0}_foot", 0.01, (0.02, 0.02, 0.05), (0, 0, -0.025), "visual")
    robot = read(tmp_path, dog(more=foot + hinge("{0}_ankle", "{0}_shin", "{0}_foot", (0, 0, -0.12), kind="fixed")))
    assert starting_height(robot, World()) == pytest.approx(0.29 / 0.24 * starting_height(sound, World()), rel=0.02)


def test_a_biped_without_ankles_has_its_feet_under_its_weight(tmp_path):
    text = block("trunk", 2, (0.08, 0.1, 0.1), (0.02, 0, 0.05))
    for side, y in ("left", 0.07), ("right", -0.07):
        text += block(f"{side}0", 0.05, [0.02] * 3) + hinge(f"{side}a", "trunk", f"{side}0", (0, y, 0), axis="1 0 0")
        for n in 1, 2:
            text += block(f"{side}{n}", 0.1, (0.01, 0.01, 0.15), (0, 0, -0.075))
            text += hinge(f"{side}_{n}", f"{side}{n - 1}", f"{side}{n}", (0, 0, -0.15 * (n - 1)))
    robot = read(tmp_path, f"<robot>{text}</robot>")
    assert toes(robot)[:, 0] == pytest.approx([robot.centre_of_mass(robot.rest)[0]] * 2, abs=1e-3)


def test_a_narrow_robot_stands_with_its_feet_apart(tmp_path):
    roll = block("{0}_roll", 0.05, [0.01] * 3) + hinge("{0}_abduct", "trunk", "{0}_roll", "HIP", axis="1 0 0")
    text = dog(hips=np.zeros((4, 2)))
    for name, (x, y) in zip(NAMES, HIPS, strict=True):
        text = text.replace(f'"trunk"/><child link="{name}_thigh"', f'"{name}_roll"/><child link="{name}_thigh"')
        text = adding(text, roll.format(name).replace("HIP", f"{x} {y / 2} 0"))
    _, y, z = toes(read(tmp_path, text)).T
    assert np.abs(y / z).min() > 0.4


def test_legs_that_can_hardly_shorten_stay_under_their_hips(tmp_path):
    robot = read(tmp_path, dog(knee={"more": LIMIT.replace("2.2", "0.4")}))
    assert toes(robot)[:, :2] == pytest.approx(np.array(HIPS), abs=0.01)


def test_a_knee_whose_limits_are_mirrored_wrongly_is_named(tmp_path):
    text = dog(knee={"more": LIMIT.replace('upper="2.2"', 'upper="0"')})
    robot = read(tmp_path, text.replace('lower="-2.2" upper="0"', 'lower="0" upper="2.2"', 1))
    assert "stand differently; check the limits and the axes of the legs that end in: front_right_shin" in told(robot)


def test_a_crank_and_rod_beside_the_shin_are_no_leg(tmp_path):
    more = "".join(
        block(f"{{0}}_{name}", 0.01, (0.005, 0.005, length), (0, 0, -length / 2))
        + hinge(f"{{0}}_{name}_pin", f"{{0}}_{parent}", f"{{0}}_{name}", at)
        for name, parent, length, at in (("crank", "thigh", 0.02, (0.03, 0, 0)), ("rod", "crank", 0.1, (0, 0, -0.02)))
    )
    robot = read(tmp_path, dog(more=more))
    assert [robot.links[foot].name[-4:] for foot in robot.tips] == ["shin"] * 4
    assert "no loop is closed" in told(robot)


@pytest.mark.parametrize(
    ("odd", "notes", "words"),
    [
        ({"size": 1000}, "", "taken as millimetres"),
        ({"size": 100}, "", "taken as centimetres"),
        ({"size": 1000, "mass": 1000}, "", "taken as grams"),
        ({"mass": 1000}, "", "taken as grams"),
        ({"size": 10}, "scale = 0.1", ""),
        ({"mass": 0.1}, f"mass = {MASS}", ""),
    ],
)
def test_other_units_give_the_same_robot(tmp_path, sound, odd, notes, words):
    robot = read(tmp_path, dog(**odd), notes)
    assert words in told(robot)
    assert toes(robot) == pytest.approx(toes(sound), abs=1e-4)
    for mine, right in zip(robot.links, sound.links, strict=True):
        assert (mine.inertia.mass, *np.diag(mine.inertia.tensor)) == pytest.approx(
            (right.inertia.mass, *np.diag(right.inertia.tensor))
        )
    assert [each.servo for each in robot.joints] == [each.servo for each in sound.joints]


@pytest.mark.parametrize("odd", [{"size": 10}, {"size": 0.1}, {"size": 25.4}])
def test_a_size_that_does_not_fit_the_mass_is_named_and_no_servo_is_blamed(tmp_path, odd):
    robot = read(tmp_path, dog(**odd))
    assert "do not fit each other; set scale" in told(robot)
    assert (robot.mass, robot.joints[0].servo.max_torque) == (pytest.approx(MASS), 3)


@pytest.mark.parametrize("mass", [0, 1e-5])
def test_masses_that_are_missing_or_made_up_come_from_the_shapes(tmp_path, mass):
    robot = read(tmp_path, dog(mass=mass))
    assert robot.mass == pytest.approx(600 * (0.26 * 0.1 * 0.05 + 8 * 0.02**2 * 0.12), rel=0.05)
    assert "g cannot be that of a robot" in told(robot)
    assert why_it_falls(LaneEngine(robot)) is None


def test_a_massless_torso_gets_a_mass(tmp_path):
    robot = read(tmp_path, dog(trunk=0))
    assert (robot.links[0].inertia.mass, "trunk is massless" in told(robot)) == (pytest.approx(0.6), True)


def test_a_heavy_frame_is_named_and_can_be_emptied_but_a_links_only_inertia_is_sound(tmp_path):
    frame = block("imu", 2, (0.26, 0.1, 0.05), role="") + hinge("to_imu", "trunk", "imu", (0, 0, 0), kind="fixed")
    assert "hold 43% of the mass; if they are only frames, set them to 0" in told(read(tmp_path, adding(dog(), frame)))
    for robot in read(tmp_path, adding(dog(), frame), "masses.imu = 0"), read(tmp_path, adding(dog(trunk=0), frame)):
        assert (robot.mass, len(robot.assumed)) == (pytest.approx(MASS), 2)


def test_scattered_shapes_are_named_and_a_stray_centre_of_mass_is_moved_back(tmp_path, sound):
    stray = dog().replace('<collision><origin xyz="0.0 0.0 -0.06"', '<collision><origin xyz="0.3 0.2 -0.06"', 1)
    assert "Parts are scattered" in told(read(tmp_path, stray))
    robot = read(tmp_path, dog().replace('<inertial><origin xyz="0.0 0.0 -0.06"', '<inertial><origin xyz="0 0 -60"', 1))
    assert robot.links[1].inertia.centre == pytest.approx(sound.links[1].inertia.centre)


def test_a_mesh_in_millimetres_is_rescaled(tmp_path, sound):
    trimesh.creation.box((260, 100, 50)).export(tmp_path / "trunk.stl")
    robot = read(tmp_path, dog().replace('<box size="0.26 0.1 0.05"/>', '<mesh filename="trunk.stl"/>'))
    assert robot.links[0].shapes[0].half == pytest.approx(sound.links[0].shapes[0].half)
    assert "were rescaled: trunk.stl" in told(robot)


def test_a_misspelt_attribute_is_named(tmp_path):
    assert "ignores them: ryp on line 2" in told(read(tmp_path, dog().replace("<origin", '<origin ryp="0 1 0"', 1)))


def test_slow_servos_are_named_and_kept(tmp_path):
    robot = read(tmp_path, dog().replace('velocity="7"', 'velocity="0.6"'))
    assert ("0.6 rad/s are too slow" in told(robot), robot.joints[0].servo.max_speed) == (True, 0.6)


@pytest.mark.parametrize("limit", ["", '<limit lower="0" upper="0" effort="0" velocity="0"/>'])
def test_missing_servos_are_assumed_to_suit_it(tmp_path, limit):
    robot = read(tmp_path, dog().replace(LIMIT, limit))
    assert robot.joints[0].servo.max_torque == pytest.approx(9.81 * MASS * robot.size / 4, rel=0.03)
    assert "Efforts that the file does not give" in told(robot)
    assert all(leg.swing and leg.lift for leg in robot.legs)
    assert why_it_falls(LaneEngine(robot)) is None


def test_soft_limits_and_friction_are_kept(tmp_path):
    safety = '<safety_controller soft_lower_limit="-0.9" soft_upper_limit="3"/><dynamics friction="0.2"/>'
    knee = joint(read(tmp_path, dog(knee={"more": LIMIT + safety})), "rear_left_knee")
    assert (knee.lower, knee.upper, knee.friction) == (-0.9, 2.2, 0.2)


def test_a_sign_may_be_in_quotes(tmp_path):
    assert read(tmp_path, dog(), 'joints.front_right_hip.sign = "-1"').joints[0].mount.sign == -1
