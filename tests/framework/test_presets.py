"""What one preset can do, the others can, and none puts another thing in the place of what it was given."""

import sys
from pathlib import Path

import numpy as np
import pytest
from builders import heavier

import evorobo
from evorobo import InputError
from evorobo.physics.reference import FineLaneEngine
from evorobo.robot import Steps, World, load_robot
from evorobo.settings import read_toml

QUIET = {"workers": 1, "progress": False}
SHORT = {"episode": {"seconds": 0.5}}
MAP = SHORT | {"evaluations": 200, "confirm": {"random": 1, "best": 1}}
LIVES = SHORT | {"evaluations": 8, "learning": 2, "pictures": False}
LIVES |= {"finals": {"finalists": 1, "fresh_episodes": 1, "seconds": 1}}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def world_of(run):
    values = read_toml(Path(run) / "experiment.toml")
    return World.parse(values.get("world") or values["task"]["world"])


def test_an_evolved_robot_stays_in_its_world_unless_told_otherwise():
    water = World.parse({"terrain": {"kind": "water"}, "gravity": 5})
    swimmer = evorobo.evolve(world=water, **LIVES, **QUIET)
    assert world_of(evorobo.repertoire(swimmer, **MAP, **QUIET)) == water
    search = evorobo.solve(
        {"kind": "locomotion", "robot": swimmer} | SHORT, evaluations=256, confirm=0, pictures=False, **QUIET
    )
    assert world_of(search) == water
    on_steps = evorobo.repertoire(swimmer, world={"terrain": {"kind": "steps"}}, **MAP, **QUIET)
    assert world_of(on_steps) == World(terrain=Steps(), gravity=5)
    still = np.zeros((1, on_steps.genomes.shape[1]))
    as_evolved, as_told = (evorobo.simulate(swimmer, still, **SHORT | world) for world in ({}, {"world": water}))
    np.testing.assert_array_equal(as_evolved.frames, as_told.frames)

    chain = {"kind": "comparison", "first": {"kind": "evolution", "world": water.model_dump()} | LIVES}
    study = evorobo.run(chain | {"variants": {"map": {"kind": "repertoire"} | MAP}}, **QUIET)
    assert world_of(study.folder / "map") == water


def test_a_robot_object_serves_wherever_a_name_does():
    robot = heavier(load_robot("quadruped"), 3)
    assert evorobo.check(robot).summary["mass_kg"] == pytest.approx(robot.mass)
    assert evorobo.repertoire(robot, **MAP, **QUIET).robot == robot
    task = {"kind": "locomotion", "robot": robot} | SHORT
    assert load_robot(evorobo.solve(task, evaluations=256, confirm=0, pictures=False, **QUIET).folder) == robot
    light, heavy = (evorobo.simulate(each, **SHORT).energy[0, -1] for each in ("quadruped", robot))
    assert heavy == pytest.approx(3 * light, rel=0.1)
    assert evorobo.problem(task).intact == robot


@pytest.mark.parametrize("search", ["novelty", "cma-me", {"kind": "map-elites", "cells": 30}])
def test_a_repertoire_has_one_gait_in_each_cell_whatever_its_algorithm_and_brain(search):
    result = evorobo.repertoire("quadruped", brain="cpg", search=search, strict=False, **MAP, **QUIET)
    assert result.genomes.shape == (result.summary["cells"], 1 + 3 * 8)
    if isinstance(search, str):
        assert len(np.unique(np.floor(result.descriptors * 10 + 0.5), axis=0)) == len(result.genomes)
    else:
        assert 1 < len(result.genomes) <= 30
    player = np.load(evorobo.export(result, "player", "player")[1])
    assert player["tables"].shape == (len(result.genomes), 30, 8)


def test_a_brain_with_senses_recovers_in_simulation_but_gives_no_fixed_commands():
    task = {"kind": "locomotion", "robot": "quadruped", "fitness": "speed"} | SHORT
    gaits = evorobo.solve(task, brain="neat", evaluations=256, confirm=0, pictures=False, **QUIET)
    recovery = evorobo.recover(gaits, "lock:0", trials=2, animation=False, **QUIET)
    assert recovery.summary["method"] == "ite"
    assert recovery.summary["after_m_s"] == pytest.approx(recovery.trials["measured_m"].max() / 0.5, abs=1e-6)
    for wrong, message in ({"manual": True}, "needs its senses"), ({"damage": "lock:0", "method": "bayes"}, "vectors"):
        with pytest.raises(InputError, match=message):
            evorobo.recover(gaits, **wrong, **QUIET)


def test_nan_voids_an_episode_in_every_preset_and_only_a_void_first_batch_stops_it():
    def only_leftwards(rollout):
        return np.where(rollout.position[:, -1, 1] > rollout.position[:, 0, 1], 1.0, np.nan)

    def never(rollout):
        return np.full(len(rollout), np.nan)

    def presets(fitness):
        task = {"kind": "locomotion", "fitness": fitness} | SHORT
        yield lambda: evorobo.repertoire(fitness=fitness, **MAP, **QUIET).summary["best_m"]
        yield lambda: evorobo.solve(task, evaluations=256, confirm=0, pictures=False, **QUIET).summary["best"]
        yield lambda: evorobo.evolve(fitness=fitness, **LIVES | {"evaluations": 96, "learning": 16}, **QUIET).summary[
            "best_fitness"
        ]

    assert all(0.25 <= best() <= 1.3 for best in presets(only_leftwards))
    for best in presets(never):
        with pytest.raises(InputError, match=r"first batch is void.*python:never gave NaN"):
            best()


def test_a_confirmation_is_labelled_by_the_worker_that_ran_it(monkeypatch):
    """As on a cluster whose workers lack PyBullet, while the coordinator has it."""

    def elsewhere(_, function, *arguments):
        for call in zip(*arguments, strict=True):
            with monkeypatch.context() as worker:
                worker.setitem(sys.modules, "pybullet", None)
                result = function(*call)
            yield result

    monkeypatch.setattr("evorobo.parallel.executors.Processes.map", elsewhere)
    gaits = evorobo.repertoire(**MAP | {"confirm": {"random": 1, "best": 9}}, **QUIET)
    assert gaits.summary["confirmed_by"] == FineLaneEngine.name
    assert "fine_lanes_m" in gaits.table("confirmation.csv")
    survey = {"kind": "survey", "run": gaits, "damages": ["lose:0", "lose:1"], "methods": ["fastest"], "trials": 1}
    assert evorobo.run(survey, **QUIET).summary["engine"] == FineLaneEngine.name
    finals = {"finalists": 2, "fresh_episodes": 2, "seconds": 1}
    assert evorobo.evolve(**LIVES | {"finals": finals}, **QUIET).summary["confirmed_by"] == FineLaneEngine.name
