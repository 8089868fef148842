"""The specialised kernel against the general one, the digest against NumPy, and patches against every corner."""

from dataclasses import replace

import numpy as np
import pytest
from builders import hold, random_genomes
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from evorobo import InputError
from evorobo.brains import PeriodicGait
from evorobo.physics import Episode, LaneEngine, Rollout, frame, memory
from evorobo.physics.digest import LEVEL, Digest
from evorobo.physics.lanes.layout import usual_kernel
from evorobo.robot import (
    Flat,
    Inertia,
    Link,
    Mesh,
    Pose,
    Robot,
    Rough,
    Sphere,
    Steps,
    Water,
    World,
    damaged,
    load_robot,
)
from evorobo.robot.geometry import vector
from evorobo.robot.random_bodies import random_body
from evorobo.simd import targets

SHORT = Episode(seconds=0.5)


@pytest.mark.parametrize(
    ("name", "terrain"),
    [
        *(("hexapod", terrain) for terrain in (Flat(), Rough(), Steps(start=0.05), Water())),
        *((name, Flat()) for name in ("quadruped", "biped", "snake")),
    ],
    ids=lambda each: getattr(each, "kind", each),
)
def test_both_kernels_give_the_same_walks(name, terrain):
    gait = PeriodicGait(robot := load_robot(name))
    general, specialised = (
        LaneEngine(robot, World(terrain=terrain), kernel=kernel).run(
            gait, random_genomes(40, gait.genes), SHORT, joints=True
        )
        for kernel in ("general", "specialised")
    )
    for part in "position", "orientation", "angles":
        assert np.median(np.abs(getattr(general, part) - getattr(specialised, part)).max(axis=(1, 2))) < 2e-4
    assert np.mean(general.stance != specialised.stance if robot.legs else 0) < 0.01
    assert np.median(np.abs(general.overlap - specialised.overlap).max(axis=1)) < 1e-4
    assert np.abs(general.angles - general.angles[:, :1]).max() > 0.3


def test_every_shape_keeps_its_contact_in_a_specialised_kernel(hexapod):
    limp = damaged(hexapod, "unpower:0,1,2,3,4,5")
    general, specialised = (
        hold(LaneEngine(limp, World(gravity=30), clearance=0.1, kernel=k), 0.1) for k in ("general", "specialised")
    )
    folded = hold(LaneEngine(hexapod, kernel="specialised"), 2, np.tile([0, -1.5, -1.0], 6))
    assert folded.torso_down[0, -1]
    assert folded.position[0, -1, 2] == pytest.approx(0.02, abs=2e-3)  # Half the torso's height.
    assert specialised.position[0, -1, 2] == pytest.approx(general.position[0, -1, 2], abs=5e-3)


def test_one_kernel_serves_other_rates_frictions_and_damage(hexapod):
    gait, engine = PeriodicGait(hexapod), LaneEngine(hexapod, kernel="specialised")
    engine.digest(gait, random_genomes(1), SHORT)
    before = len(targets._loaded)
    for damage in [], ["slow:2:0.5"], ["shorten:1:0.5", "weaken:3:0.2"]:
        engine.at(World(friction=0.7, gravity=5), 360, damage).digest(gait, random_genomes(1), SHORT)
    assert len(targets._loaded) == before


def test_a_robot_gets_a_kernel_of_its_own_unless_its_limbs_all_differ(hexapod):
    assert (usual_kernel(hexapod), usual_kernel(random_body(2, joints=19))) == ("specialised", "general")


@given(seed=st.integers(0, 10**6), ticks=st.integers(6, 50))
def test_the_digest_is_what_numpy_makes_of_the_frames(seed, ticks):
    rng = np.random.default_rng(seed)
    rollout = Rollout(rng.random((11, ticks + 1, frame.FEET + 6), np.float32), 3)
    turns = Rotation.from_rotvec(rng.normal(size=(11 * (ticks + 1), 3)) * rng.choice([0.02, 1], (11 * (ticks + 1), 1)))
    rollout.orientation[:], rollout.frames[..., frame.BLOWN_UP] = turns.as_quat().reshape(11, -1, 4), 0
    rollout.frames[3, -1, frame.BLOWN_UP], rollout.frames[5, -1, frame.SPIN] = 1, np.nan
    angles, digest, spell = turns.as_euler("xyz").reshape(11, -1, 3)[:, 1:], Digest.of(rollout.frames, 3), ticks // 5
    expected = {
        "start": rollout.position[:, 0],
        "end": rollout.position[:, -1],
        "end_orientation": rollout.orientation[:, -1],
        "energy": rollout.energy[:, -1],
        "blown_up": rollout.blown_up,
        "upness": turns.as_matrix()[:, 2, 2].reshape(11, -1).min(axis=1),
        "stumbles": (rollout.torso_down + rollout.legs_touch).sum(axis=1),
        "overlap": rollout.overlap.mean(axis=1),
        "signs": np.stack([angles > LEVEL, angles < -LEVEL], axis=3).mean(axis=1).reshape(11, 6),
        "places": rollout.position[:, -4 * spell :].reshape(11, 4, spell, 3).mean(axis=2),
        "duty": rollout.stance[:, 1:].mean(axis=1),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(getattr(digest, name), values, rtol=1e-5, atol=1e-5, err_msg=name)


def test_an_engines_digest_is_that_of_its_frames(engine, hexapod):
    played, arguments = engine(hexapod), (PeriodicGait(hexapod), random_genomes(3), SHORT)
    np.testing.assert_allclose(played.digest(*arguments).values, played.run(*arguments).digest.values, rtol=1e-6)


@pytest.mark.parametrize("terrain", [Flat(), Rough(height=0.01)], ids=lambda terrain: terrain.kind)
@pytest.mark.parametrize("seed", range(3))
def test_a_mesh_comes_to_rest_on_its_lowest_corners(seed, terrain):
    """Its corners come in close bunches, each of which is a patch."""
    rng = np.random.default_rng(seed)
    bunches = (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * (0.3, 0.2, 0.1)
    corners = (bunches[:, None] + rng.uniform(-0.005, 0.005, (8, 6, 3))).reshape(-1, 3)
    mesh = Mesh(tuple(map(vector, corners)))
    stone = Robot("stone", (Link("stone", Inertia.of_box(mesh, 1.0), (mesh,)),))
    engine = LaneEngine(replace(stone, height=0.1), World(terrain=terrain))
    assert engine.blocks.given["corners"].shape[1] >= 48
    rested = hold(engine, 0.5)
    x, y, z = (rested.position[0, -1] + Rotation.from_quat(rested.orientation[0, -1]).apply(corners)).T
    assert (z - terrain.height_at(x, y)).min() == pytest.approx(Mesh.radius, abs=1.5e-3)
    assert np.ptp(rested.position[0], axis=0).max() < 5e-4


def test_a_small_lane_mate_merges_no_corners_of_a_large_shape():
    def on_plate(side):
        plate = Mesh(tuple(map(vector, (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * (side, side, 0.01))))
        return Robot("plate", (Link("plate", Inertia.of_box(plate, 1.0), (plate, Sphere(0.2, Pose((0, 0, 0.3))))),))

    stepper = LaneEngine([on_plate(0.01), on_plate(0.4)]).stepper(2)
    assert stepper.frames()[1, frame.POSITION + 2] == pytest.approx(0.005 + Mesh.radius, abs=3e-4)


@pytest.mark.parametrize(("shape", "legs"), [((2, 5, 7), 6), ((2, 5, 27), 60), ((2, 0, 27), 6), ((5, 27), 6)])
def test_frames_of_a_wrong_shape_have_no_digest(shape, legs):
    with pytest.raises(InputError, match="no episodes"):
        Digest.of(np.zeros(shape, np.float32), legs)


def test_a_digest_follows_its_frames_in_pieces_and_after_a_change(monkeypatch):
    monkeypatch.setattr(memory, "PIECE_BYTES", 1)
    rollout = Rollout(np.random.default_rng(0).random((50, 4, frame.FEET), np.float32), 0)
    for _ in range(2):
        np.testing.assert_array_equal(rollout.digest.end, rollout.position[:, -1])
        rollout.position[:] *= -1
