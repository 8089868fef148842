import csv
import json
import os
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from builders import TINY_JOBS
from scipy.stats import mannwhitneyu

import evorobo
from evorobo.report.statistics import holm

STUDY = """
kind = "comparison"
seeds = 6
figures = ["qd_score"]
base = { kind = "search", task = "arm", evaluations = 1e3, pictures = false }
variants = { elites.algorithm = "map-elites", chance.algorithm = "random" }
sweep.algorithm.batch_size = [50, 100]
"""
FRAGILE = """
import os
def bowl(genomes):
    if os.path.exists({!r}) and genomes.shape[1] == 3 and len(genomes) > 2:
        raise RuntimeError("out of licences")
    return {{"fitness": genomes.sum(axis=1)}}
"""
FATAL = """
import os
def bowl(genomes):
    if os.getpid() != {} and genomes.shape[1] == 3:
        os._exit(9)
    return {{"fitness": genomes.sum(axis=1)}}
"""
TIRING = """
import itertools, os
calls = itertools.count()
def far(rollout):
    if next(calls) > 13 and os.path.exists({!r}):
        raise RuntimeError("tired")
    return rollout.position[:, -1, 0]
"""


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture
def study(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    return "run", "study.toml"


def test_a_sweep_gives_medians_tests_curves_and_figures(summary_of, study, tmp_path):
    summary, out = summary_of(*study, "--out", "out", "--workers", 2), tmp_path / "out"
    values = {}
    for row in rows(out / "results.csv"):
        values.setdefault(row["variant"], []).append(float(row["value"]))
    a, b = "elites_algorithm.batch_size-50", "chance_algorithm.batch_size-50"
    assert (len(values), len(values[a])) == (4, 6)
    assert values[a][3] == json.loads((out / "seed-3" / a / "summary.json").read_text())["qd_score"]
    spread = summary["figures"][f"variants.{a}.qd_score"]
    assert min(values[a]) <= spread["low"] < spread["median"] == np.median(values[a]) < spread["high"] <= max(values[a])

    (test,) = (row for row in summary["tests"] if (row["a"], row["b"]) == (a, b))
    assert len(summary["tests"]) == len(rows(out / "tests.csv")) == 4
    assert (test["a_beats_b"], test["p"], test["p_holm"]) == pytest.approx((1, 2 / 924, 8 / 924))
    assert test["p"] == mannwhitneyu(values[a], values[b]).pvalue
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])

    curve = [row for row in rows(out / "curves.csv") if (row["variant"], row["figure"]) == (a, "qd_score")]
    assert (curve[0]["evaluations"], curve[-1]["evaluations"]) == ("50", "1000")
    assert float(curve[-1]["median"]) == pytest.approx(spread["median"])
    assert all((out / f"{name}.pdf").read_bytes().startswith(b"%PDF") for name in ("medians", "curves"))


def test_running_again_does_only_what_is_missing(summary_of, call, study, tmp_path):
    summary_of(*study, "--seeds", 2, "--out", "out", "--workers", 1)
    first, *others = sorted(tmp_path.glob("out/seed-*/*/summary.json"))
    written = [path.stat().st_mtime_ns for path in others]
    shutil.rmtree(first.parent)
    more = "--seeds", 3, "--set", "variants.deep.algorithm=deep-grid", "--workers", 1
    assert summary_of(*study, *more, "--out", "out") == summary_of(*study, *more, "--out", "fresh")
    assert [path.stat().st_mtime_ns for path in others] == written
    assert "another experiment" in call(*study, *more, "--set", "base.evaluations=500", "--out", "out")[2]


def test_a_failed_replicate_stops_no_other_and_is_tried_again(call, summary_of, tmp_path):
    (tmp_path / "mine.py").write_text(FRAGILE.format(str(tmp_path / "fault")))
    (tmp_path / "fault").touch()
    lines = (
        'kind = "comparison"',
        "seeds = 2",
        "sweep.task.genes = [2, 3]",
        "[base]",
        'kind = "search"',
        'task = "mine.py:bowl"',
    )
    (tmp_path / "study.toml").write_text("\n".join([*lines, "evaluations = 300", "pictures = false"]))
    code, out, _ = call("run", "study.toml", "--out", "out", "--workers", 2, "--json")
    summary = json.loads(out)
    assert (code, [row["run"] for row in summary["failed"]]) == (1, ["seed-0/task.genes-3", "seed-1/task.genes-3"])
    assert "out of licences" in summary["failed"][0]["error"]
    assert summary["figures"]["variants.task.genes-2.best"]["median"] > 1.8
    (tmp_path / "fault").unlink()
    assert "failed" not in summary_of("run", "study.toml", "--out", "out", "--workers", 1)
    assert not list(tmp_path.glob("out/**/error.txt"))


def test_shards_at_once_equal_one_run(summary_of, launch, study, tmp_path):
    shards = [
        launch(*study, "--seeds", 2, "--shard", f"{n}/3", "--out", "out", "--workers", 1, "--json") for n in (1, 2)
    ]
    assert all(json.loads(shard.communicate()[0])["left_to_other_shards"] > 0 for shard in shards)
    whole = summary_of(*study, "--seeds", 2, "--out", "whole", "--workers", 1)
    assert summary_of(*study, "--seeds", 2, "--shard", "3/3", "--out", "out", "--workers", 1) == whole


def test_a_chain_gives_each_variant_its_own_seeds_repertoire(summary_of, call, tmp_path):
    small = "first.evaluations=300", "first.episode.seconds=1", "first.confirm={random=1, best=1}", "trials=2"
    changes = [f"--set={'base.' * (change == 'trials=2')}{change}" for change in small]
    command = "run", "recovery-study", "--seeds", 2, *changes, "--set", 'sweep.method=["ite"]', "--workers", 1
    assert "leg 9" in call(*command, "--set", 'sweep.damage=["lose:9"]')[2]
    summary_of(*command, "--out", "out")
    options = (
        "--damage",
        "lose:0,2",
        "--method",
        "ite",
        "--reality",
        "typical",
        "--trials",
        2,
        "--set",
        "animation=false",
    )
    alone = summary_of("recover", "out/seed-1/first", *options, "--seed", 1)
    row = {
        "variant": "damage-lose-0-2_method-ite",
        "seed": "1",
        "figure": "after_m_s",
        "value": str(alone["after_m_s"]),
    }
    assert row in rows(tmp_path / "out/results.csv")


def test_a_study_warns_of_unequal_budgets_and_tests_only_results(summary_of, caplog):
    Path("study.toml").write_text(
        'kind = "comparison"\nseeds = 2\nsweep.algorithm.batch_size = [60, 100]\n'
        'base = { kind = "search", task = "arm", algorithm = "map-elites", evaluations = 100, pictures = false }'
    )
    summary = summary_of("run", "study.toml", "--workers", 1)
    assert "from 60% to 100%" in caplog.text
    assert {row["figure"] for row in summary["tests"]} == {"best", "cells", "qd_score"}


def test_a_run_that_kills_its_worker_stops_no_other(call, tmp_path):
    (tmp_path / "mine.py").write_text(FATAL.format(os.getpid()))
    (tmp_path / "study.toml").write_text(
        'kind = "comparison"\nsweep.task.genes = [3, 2, 4]\n'
        'base = { kind = "search", task.kind = "mine.py:bowl", evaluations = 256, pictures = false }'
    )
    code, out, _ = call("run", "study.toml", "--workers", 2, "--json")
    (failed,) = json.loads(out)["failed"]
    assert (code, failed["run"], "a worker died" in failed["error"]) == (1, "task.genes-3", True)
    assert list(json.loads(out)["variants"]) == ["task.genes-2", "task.genes-4"]


def test_variants_follow_only_a_finished_evolution_and_keep_its_kit(call, tmp_path):
    (tmp_path / "mine.py").write_text(TIRING.format(str(tmp_path / "tired")))
    (tmp_path / "big.toml").write_text("core.mass = 0.5")
    (tmp_path / "strong.toml").write_text("hinge.max_torque = 2")
    small = tomllib.loads(TINY_JOBS["evolution"]) | {"evaluations": 32}
    study = {"kind": "comparison", "first": small | {"modules": "big.toml", "fitness": "mine.py:far"}, "base": small}
    variants = {"same": {"evaluations": 16}, "strong": {"evaluations": 16, "modules": "strong.toml"}}
    (tmp_path / "study.toml").write_text(tomli_w.dumps(study | {"variants": variants}))
    (tmp_path / "tired").touch()
    assert call("run", "study.toml", "--out", "out", "--workers", 1)[0] == 2
    assert (tmp_path / "out/first/creatures.sqlite").exists()
    assert "first, which failed" in (tmp_path / "out/same/error.txt").read_text()

    for name in "tired", "strong.toml":
        (tmp_path / name).unlink()
    assert call("resume", "out", "--code", "mine.py:far", "--workers", 1)[0] == 0
    kits = [evorobo.load(tmp_path / "out" / name).kit for name in variants]
    assert [(kit.core.mass, kit.hinge.max_torque) for kit in kits] == [(0.5, 0.948), (0.25, 2)]


def test_one_seed_prints_variants_with_unlike_figures_and_their_signs(call, tmp_path):
    (tmp_path / "study.toml").write_text(
        'kind = "comparison"\nbase = { kind = "search", task = "arm", evaluations = 256, pictures = false }\n'
        "variants = { plain = {}, aimed.target = 1e9 }\nsweep.task.floor = [-5, 5]"
    )
    code, out, _ = call("run", "study.toml", "--workers", 1)
    _, header, *lines = out.splitlines()
    assert (code, header.split()[-1]) == (0, "solved")
    assert [(line.split()[0], line.split()[-1]) for line in lines] == [
        ("plain_task.floor-minus5", "-"),
        ("plain_task.floor-5", "-"),
        ("aimed_task.floor-minus5", "no"),
        ("aimed_task.floor-5", "no"),
    ]


@pytest.mark.parametrize("change", ["base.seeds=20", "sweep.seed=[1, 2]"])
def test_seeds_inside_a_comparison_are_refused(call, study, change):
    assert "give seed and seeds at the top alone" in call(*study, "--set", change)[2]


def test_a_study_asks_for_its_code_at_once_and_takes_a_mended_crash(call, tmp_path):
    (tmp_path / "mine.py").write_text(FRAGILE.format(str(tmp_path / "mine.py")))
    (tmp_path / "study.toml").write_text(
        'kind = "comparison"\nsweep.task.genes = [2, 3]\n'
        'base = { kind = "search", task.kind = "mine.py:bowl", evaluations = 256, pictures = false }'
    )
    assert call("run", "study.toml", "--workers", 1, "--out", "out")[0] == 1
    code, _, error = call("resume", "out")
    assert (code, "--code mine.py:bowl" in error) == (2, True)
    (tmp_path / "mine.py").write_text(FRAGILE.format("nowhere"))
    assert call("resume", "out", "--code", "mine.py:bowl", "--workers", 1)[0] == 0
    assert "spelt out" in call("run", "out/experiment.toml", "--set", "sweep.task.genes=[4, 5]")[2]
