"""Scores of two scales never share an archive: not after an edit of the user's code, nor after a new release."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import evorobo
from evorobo import InputError
from evorobo.fingerprint import fingerprint

QUIET = {"workers": 1, "progress": False}
STORED = Path(__file__).parents[1] / "jobs/format-1"
BOWL = "def bowl(genomes):\n    return {{'fitness': {} - ((genomes - 0.3) ** 2).sum(axis=1)}}\n"
OWN = {"kind": "mine.py:bowl", "genes": 4}
SEARCH = {"evaluations": 512, "pictures": False, "out": "run"} | QUIET


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(BOWL.format(100))


@pytest.mark.parametrize("algorithm", ["map-elites", "cma-mae", "genetic", "cma-es"])
def test_an_edited_fitness_is_refused_and_then_scores_what_was_kept_again(algorithm):
    old = evorobo.solve(OWN, algorithm, **SEARCH).elites
    Path("mine.py").write_text(BOWL.format(1))
    for again in (
        lambda: evorobo.resume("run", evaluations=1024, code=OWN["kind"]),
        lambda: evorobo.solve(OWN, algorithm, **SEARCH),
    ):
        with pytest.raises(InputError, match=r"mine\.py:bowl has changed.*--code mine\.py:bowl --rescore"):
            again()
    np.testing.assert_equal(evorobo.load("run").elites, old)

    new = evorobo.resume("run", evaluations=1024, code=OWN["kind"], rescore=True, **QUIET)
    assert new.elites.fitness == pytest.approx(1 - ((new.elites.genomes - 0.3) ** 2).sum(axis=1), abs=1e-5)
    assert new.elites.fitness[0] >= old.fitness[0] - 99 - 1e-4
    assert np.nanmax(new.metrics["best"]) <= 1
    np.testing.assert_equal(evorobo.load("run/before-rescoring-1").elites, old)
    assert evorobo.resume("run", code=OWN["kind"]).summary == new.summary


def test_a_crash_is_mended_by_an_edit_that_changes_no_score():
    crash = "calls = []\ndef bowl(genomes, sound=bowl):\n    calls.append(1)\n"
    crash += "    return sound(genomes) if len(calls) < 6 else 1 / 0\n"
    whole = evorobo.solve(OWN, **SEARCH | {"out": "whole", "evaluations": 2048})
    Path("mine.py").write_text(BOWL.format(100) + crash)
    with pytest.raises(InputError, match="ZeroDivisionError"):
        evorobo.solve(OWN, **SEARCH | {"evaluations": 2048})
    assert Path("run/checkpoint.npz").exists()
    Path("mine.py").write_text(BOWL.format(100))
    np.testing.assert_equal(evorobo.resume("run", code=OWN["kind"], **QUIET).elites, whole.elites)


def bowl_at(top):
    def bowl(genomes):
        return {"fitness": top - ((genomes - 0.3) ** 2).sum(axis=1)}

    return {"kind": bowl, "genes": 4}


def test_in_python_the_same_folder_with_another_function_is_refused():
    first = evorobo.solve(bowl_at(5), **SEARCH).summary
    assert evorobo.solve(bowl_at(5), **SEARCH).summary == first
    with pytest.raises(InputError, match="python:bowl has changed"):
        evorobo.solve(bowl_at(6), **SEARCH)


def defined(text):
    exec(text, names := {"__name__": "__main__"})
    return names["f"]


@pytest.mark.parametrize(
    "text",
    [
        "def f(x): return x * {}",
        "K = {}\ndef f(x): return x * K",
        "def g(x): return x * {}\ndef f(x): return [g(y) for y in x]",
        "import numpy as np\nW = np.arange({})\ndef f(x): return x @ W",
        "from functools import partial\ndef g(x, k): return x * k\nf = partial(g, k={})",
        "class f:\n    def ask(self, k={}): return k",
        "class F:\n    def __call__(self, x): return x * self.k\nf = F()\nf.k = {}",
        "from evorobo.tasks.robot_task import RobotTask\nclass f(RobotTask):\n    bar: float = {}",
    ],
)
def test_a_fingerprint_follows_all_that_a_function_uses(text):
    two, again, three = (fingerprint(defined(text.format(number))) for number in (2, 2, 3))
    assert two == again != three


def test_an_evolution_keeps_only_the_creatures_that_it_scored_again():
    def tall(floor):
        return lambda rollout: floor + rollout.position[:, -1, 2]

    settings = {"learning": 2, "batch_size": 4, "founders": 4, "pictures": False, "episode": {"seconds": 0.2}}
    finals = {"finalists": 1, "fresh_episodes": 1, "seconds": 1}
    evorobo.evolve(fitness=tall(50), evaluations=24, finals=finals, out="run", **settings, **QUIET)
    with pytest.raises(InputError, match="has changed"):
        evorobo.resume("run", evaluations=40, fitness=tall(7), **QUIET)
    run = evorobo.resume("run", evaluations=40, fitness=tall(7), rescore=True, **QUIET)
    scored = run.creatures.query("SELECT number, parent, fitness FROM creatures WHERE fitness NOT NULL")
    assert all(0 < row["fitness"] < 7.5 for row in scored)
    assert {row["parent"] for row in scored if row["number"] >= 12} <= {row["number"] for row in scored}
    assert (run.summary["creatures"], evorobo.load("run/before-rescoring-1").summary["best_fitness"] > 25) == (20, True)


def test_a_study_scores_each_of_its_runs_again():
    evorobo.solve(OWN, seeds=2, **SEARCH)
    Path("mine.py").write_text(BOWL.format(1))
    with pytest.raises(InputError, match="has changed"):
        evorobo.solve(OWN, seeds=3, **SEARCH)
    assert (
        0.9 < evorobo.resume("run", code=OWN["kind"], rescore=True, **QUIET).summary["figures"]["best"]["median"] <= 1
    )
    assert evorobo.load("run/before-rescoring-1").summary["figures"]["best"]["median"] > 99


def test_a_repertoire_of_format_1_is_scored_and_binned_again_and_its_original_kept():
    run = Path(shutil.copytree(STORED / "repertoire", "run"))
    old, files = evorobo.load(run), {path.name: path.read_bytes() for path in run.iterdir()}
    assert evorobo.resume(run, **QUIET).summary == old.summary
    assert {path.name: path.read_bytes() for path in run.iterdir()} == files

    genomes, new = old.genomes, evorobo.resume(run, evaluations=old.summary["evaluations"], **QUIET)
    assert {path.name: path.read_bytes() for path in (run / "before-rescoring-1").iterdir()} == files
    again = evorobo.rescore(run, workers=1)
    assert (again["cells"], again["qd_score"]) == pytest.approx((new.summary["cells"], new.summary["qd_score"]))
    assert set(map(bytes, new.genomes)) <= set(map(bytes, genomes))
    assert new.descriptors.mean() > evorobo.load(run / "before-rescoring-1").descriptors.mean() + 0.03
    assert "format = 2" in (run / "experiment.toml").read_text()
