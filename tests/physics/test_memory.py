"""Episodes run in pieces, so memory does not grow with their number, and the results do not depend on the pieces."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from builders import peak_bytes

import evorobo
from evorobo.brains import Cpg, PeriodicGait
from evorobo.cli import main
from evorobo.physics import Episode, LaneEngine, memory
from evorobo.robot import World
from evorobo.simd import WIDTH
from evorobo.tasks import Locomotion

GAITS = np.random.default_rng(0).random((320, 36))
FRAME_BYTES = 4 * (15 + 6)  # A hexapod's, without its joints.


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(memory, "PIECE_BYTES", 200_000)
    monkeypatch.setattr(memory, "MAX_BYTES", 1_000_000)


@pytest.mark.parametrize("several", [False, True], ids=["one world", "a world each"])
def test_pieces_and_files_give_the_same_frames(engine, hexapod, monkeypatch, several):
    count, brain = 2 * engine.block_size + 1, Cpg(hexapod, feedback=True)
    worlds = [World(slope_degrees=n / 3, goal=(0, n - 3)) for n in range(count)] if several else World()
    played, episode = engine(hexapod, worlds, settle=0.1), Episode(seconds=0.2, sensor_noise=0.1)
    arguments, seeds = (brain, np.random.default_rng(0).random((count, brain.genes)), episode), np.arange(count)
    whole = played.run(*arguments, seeds=seeds)
    monkeypatch.setattr(memory, "PIECE_BYTES", 1)
    monkeypatch.setattr(memory, "MAX_BYTES", 3 * whole.frames[0].nbytes - 1)
    mapped = played.run(*arguments, seeds=seeds).frames
    assert isinstance(mapped.base, np.memmap)
    np.testing.assert_array_equal(mapped, whole.frames)
    (ends,) = played.measure(lambda rollout: [rollout.position[:, -1]], *arguments, seeds=seeds)
    np.testing.assert_array_equal(ends, whole.position[:, -1])


@pytest.mark.usefixtures("small_pieces")
def test_a_task_keeps_no_frames(hexapod):
    task = Locomotion(LaneEngine(hexapod), PeriodicGait(hexapod), fitness=lambda rollout: rollout.position[:, -1, 0])
    task.evaluate(GAITS[:1], [0])
    peak, scores = peak_bytes(lambda: task.evaluate(GAITS, np.zeros(len(GAITS), int)))
    assert len(scores.fitness) == len(GAITS)
    assert peak < len(GAITS) * 301 * FRAME_BYTES / 4


@pytest.mark.usefixtures("small_pieces")
def test_simulate_keeps_no_frames_in_memory(tmp_path, capfd):
    np.savetxt(tmp_path / "gaits.txt", GAITS)
    evorobo.simulate()

    def command():
        with pytest.raises(SystemExit):
            main(["simulate", "--gait", str(tmp_path / "gaits.txt"), "--json"])

    (in_command, _), (in_python, rollout) = peak_bytes(command), peak_bytes(lambda: evorobo.simulate(gait=GAITS))
    assert max(in_command, in_python) < rollout.frames.nbytes / 4
    distances = rollout.position[:, -1, 0] - rollout.position[:, 0, 0]
    assert json.loads(capfd.readouterr().out)["distance_m"] == distances.tolist()


def test_one_episode_takes_no_frames_for_the_spare_lanes(hexapod):
    engine, gait = LaneEngine(hexapod), PeriodicGait(hexapod)
    engine.run(gait, GAITS[:1])
    peak, rollout = peak_bytes(lambda: engine.run(gait, GAITS[:1], Episode(seconds=60)))
    assert peak < rollout.frames.nbytes * WIDTH / 2


@pytest.mark.usefixtures("small_pieces")
def test_threads_take_turns_with_large_pieces():
    inside, pairs = set(), threading.Barrier(2, timeout=60)

    def work(n):
        with memory.room_for(400_000), memory.room_for(900_000):  # The inner one must not wait for the outer.
            inside.add(n)
            pairs.wait()
            together = len(inside)
            pairs.wait()
            inside.remove(n)
        return together

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(work, range(8))) == {2}


@pytest.mark.usefixtures("small_pieces")
def test_no_room_on_disk_is_bad_input(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(evorobo.InputError, match="TMPDIR"):
        evorobo.simulate(gait=GAITS)
