"""An episode depends on its own genome, robot and world, and on nothing else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from builders import arm_on_stand, hold, random_genomes

import evorobo
from evorobo import InputError
from evorobo.brains import PeriodicGait
from evorobo.physics import Episode, LaneEngine, Rollout
from evorobo.physics.lanes.data import Body
from evorobo.robot import Flat, Rough, Servo, Steps, Water, World, damaged, load_robot
from evorobo.robot.random_bodies import random_body

HEXAPOD, SHORT = load_robot("hexapod"), Episode(seconds=1.5)


@pytest.mark.parametrize("terrain", [Flat(), Rough(), Steps(start=0.05), Water()], ids=lambda terrain: terrain.kind)
@pytest.mark.parametrize(
    ("robot", "kernel"),
    [(HEXAPOD, "general"), (HEXAPOD, "specialised"), (random_body(3), "general"), (random_body(4), "general")],
    ids=lambda each: getattr(each, "name", each),
)
def test_lane_mates_change_nothing(robot, terrain, kernel):
    gait, engine = PeriodicGait(robot), LaneEngine(robot, World(terrain=terrain), kernel=kernel)
    genomes = random_genomes(21, gait.genes)
    together = engine.run(gait, genomes, SHORT, joints=True).frames
    alone = [engine.run(gait, genome[None], SHORT, joints=True).frames[0] for genome in genomes]
    np.testing.assert_array_equal(together, alone)


def test_earlier_episodes_change_nothing(engine, hexapod):
    gait, genomes, played = PeriodicGait(hexapod), random_genomes(3), engine(hexapod)
    backwards = played.run(gait, genomes[::-1], SHORT).frames[::-1]
    np.testing.assert_array_equal(played.run(gait, genomes, SHORT).frames, backwards)
    np.testing.assert_array_equal(engine(hexapod).run(gait, genomes[1:2], SHORT).frames[0], backwards[1])


def test_each_lane_can_hold_its_own_robot_and_world(engine, hexapod):
    robots = [damaged(hexapod, damage) for damage in ([], "lose:0", "shorten:2:0.5", "lock:3", "weaken:1:0.1")]
    worlds = [World(friction=0.4 + 0.2 * n, slope_degrees=n) for n in range(5)]
    gait, genomes = PeriodicGait(hexapod), random_genomes(5)
    together = engine(robots, worlds).run(gait, genomes, SHORT)
    for n in range(5):
        alone = engine(robots[n], worlds[n]).run(gait, genomes[n : n + 1], SHORT)
        np.testing.assert_allclose(together.position[n], alone.position[0], atol=1e-5)


def test_different_trees_are_refused(engine, hexapod):
    with pytest.raises(InputError, match="must share"):
        engine([hexapod, load_robot("biped")])


def test_a_blow_up_is_void_and_leaves_the_others_alone(engine):
    calm, wild = (arm_on_stand(Servo(1e4, speed, gain=100), centre=(0, 0, 0)) for speed in (1.0, 500.0))
    gait, genomes = PeriodicGait(calm), np.tile([1.0, 0.0, 0.5], (3, 1))
    assert hold(engine(wild, settle=0), 0.2, [1e3]).blown_up.all()
    stepper, alone = engine([calm, wild, calm], settle=0).stepper(3), hold(engine(calm, settle=0), 0.2, [1e3])
    for _ in range(12):
        stepper.step(np.array([[1e3], [1e3], [np.nan]], np.float32))
    np.testing.assert_array_equal(stepper.frames()[0], alone.frames[0, -1])
    assert Rollout(stepper.frames()[:, None], 0).blown_up.tolist() == [False, True, True]
    assert not engine(calm).run(gait, genomes, SHORT).blown_up.any()


def test_a_lane_full_of_nan_cannot_read_outside_the_ground(hexapod):
    gait, genomes = PeriodicGait(hexapod), random_genomes(3)
    engine = LaneEngine(hexapod, World(terrain=Rough()))
    before = engine.run(gait, genomes, SHORT)
    engine.blocks.start["bodies"][0, 0, Body.place("position"), 1] = np.nan, 1e30, -np.inf
    after = engine.run(gait, genomes, SHORT)
    assert after.blown_up.tolist() == [False, True, False]
    np.testing.assert_array_equal(after.frames[::2], before.frames[::2])


def test_cached_code_gives_the_same_bits_until_a_stage_is_edited(tmp_path):
    package = shutil.copytree(Path(evorobo.__file__).parent, tmp_path / "evorobo")
    script = (
        "from builders import *; from evorobo.physics import *\n"
        "print(hold(LaneEngine(arm_on_stand(Servo(5.0, 5.0)), settle=0), 0.1, [0.3]).angles[0, -1, 0])\n"
        "from evorobo.robot import *; from evorobo.robot.random_bodies import random_body\n"
        "print(hold(LaneEngine(random_body(1, 10), World(terrain=Rough())), 1, [0.5] * 10).frames.sum(dtype=float))"
    )
    paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[1])])
    environment = os.environ | {"PYTHONPATH": paths, "NUMBA_CACHE_DIR": str(tmp_path)}

    def results_and_files():
        results = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
        return results.split(), {path: path.stat().st_mtime_ns for path in (tmp_path / "kernels").iterdir()}

    results, files = results_and_files()
    assert results_and_files() == (results, files)
    for path in files:
        path.write_bytes(path.read_bytes()[:1000])
    assert results_and_files()[0] == results
    stage = package / "physics/lanes/joints.py"
    stage.write_text(stage.read_text().replace("link.gain *", "0.5 * link.gain *"))
    assert float(results_and_files()[0][0]) < 0.9 * float(results[0])
