"""What the system, the console or a strange file does wrong gets one message, and never a traceback."""

import io
import os
import pickle
import runpy
import shutil
import sys

import numpy as np
import pytest
from numba.core import caching

import evorobo
from evorobo.cli import main
from evorobo.robot import load_robot
from evorobo.search.algorithms.strategies import RandomConfig
from evorobo.simd import scalar as compiling
from evorobo.simd.cache import warn_of_no_cache

QUIET = {"workers": 1, "progress": False}
SEARCH = {"kind": "search", "task": "arm", "algorithm": {"kind": "random", "batch_size": 4}, "evaluations": 4}
SEARCH |= {"pictures": False}
COMMANDS = "check {}", "resume {}", "run {}", "simulate --gait {}", "solve arm --out {}", "evolve --start {}"
NOBODY = 65534


def assert_refused(outcome, words):
    code, out, error = outcome
    assert (code, out) == (2, "")
    assert words in error


@pytest.mark.parametrize("command", [*COMMANDS, "replay hexapod --out {}.gif"])
def test_a_name_that_is_too_long_is_named(call, command):
    assert_refused(call(*command.format("x" * 300).split()), "x" * 300)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_folder_that_may_not_be_entered_is_named(call, tmp_path, command):
    call(*command.format("x" * 300).split())  # Imports the command, as nobody may not be able to.
    (tmp_path / "shut").mkdir(mode=0)
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # Nothing is shut to root.
    try:
        outcome = call(*command.format("shut/mine").split())
    finally:
        os.seteuid(user)
        (tmp_path / "shut").chmod(0o700)
    assert_refused(outcome, "shut/mine")


DEEP = {
    "lists": "a = " + "[" * 5000 + "]" * 5000,
    "tables": "a = " + "{a = " * 5000 + "1" + "}" * 5000,
    "key": "a." * 5000 + "a = 1",
    "header": "[" + '"a" . ' * 5000 + "a]",
    "mixed": "a = " + ("{" + "a." * 100 + "a = ") * 20 + "1" + "}" * 20,
}


@pytest.mark.parametrize("text", DEEP.values(), ids=DEEP)
def test_deeply_nested_toml_is_refused(call, tmp_path, text):
    (tmp_path / "deep.toml").write_text(f'kind = "search"\n{text}')
    assert_refused(call("run", "deep.toml"), "deep.toml: it is nested more than 200 levels")
    assert call("solve", "arm", "--set", text)[0] == 2


@pytest.mark.parametrize(
    ("text", "words"), [("[" * 10**5, "nested"), ("[" * 500 + "]" * 500, "nested"), ("9" * 5000, "JSON")], ids=range(3)
)
def test_json_that_is_too_deep_or_too_long_a_number_is_refused(call, tmp_path, text, words):
    (tmp_path / "start.json").write_text(text)
    assert_refused(call("evolve", "--start", "start.json"), words)


def test_a_console_shows_the_letters_that_it_lacks_as_escapes(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    with pytest.raises(SystemExit) as stop:
        main(["export", "hexapod", "--format", "urdf", "--out", str(tmp_path / "é蜘.urdf")])
    assert stop.value.code == 0
    assert r"é\u8718.urdf" in console.buffer.getvalue().decode("cp1252")


@pytest.mark.parametrize("is_lost_later", [False, True])
def test_a_kernel_runs_with_nowhere_to_keep_it(tmp_path, monkeypatch, caplog, is_lost_later):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [caching.InTreeCacheLocator])
    warn_of_no_cache.cache_clear()
    (tmp_path / "own.py").write_text("def double(x):\n    return 2 * x\n")
    double, cache = runpy.run_path(str(tmp_path / "own.py"))["double"], tmp_path / "__pycache__"
    if is_lost_later:
        kernel = compiling.cached_kernel(double)
        shutil.rmtree(cache)
    cache.touch()  # A file in the folder's place stops root too.
    assert (kernel if is_lost_later else compiling.cached_kernel(double))(21) == 42
    assert caplog.text.count("NUMBA_CACHE_DIR") == 1


ENDLESS = []
ENDLESS += [ENDLESS, ENDLESS]


def own_algorithm(arena, scale):
    return RandomConfig().build(arena)


WRONG = {
    "ndarray": lambda: evorobo.solve("arm", {"kind": own_algorithm, "scale": np.ones(2)}),
    "NoneType": lambda: evorobo.solve("arm", {"kind": own_algorithm, "scale": None}),
    "name or its path": lambda: load_robot(5),
    "name too long": lambda: load_robot("x" * 300),
    "experiment": lambda: evorobo.run(5),
    "folder": lambda: evorobo.load(None),
    "folders": lambda: evorobo.write_report(["a", "b"]),
    "out": lambda: evorobo.repertoire(out=5),
    "workers": lambda: evorobo.run(SEARCH, workers="2"),
    "shard": lambda: evorobo.run(SEARCH, shard=1),
    "scheduler": lambda: evorobo.run(SEARCH, scheduler=8786),
    "code": lambda: evorobo.run(SEARCH, code=5),
    "robot": lambda: evorobo.check(b"hexapod"),
    "format": lambda: evorobo.export("hexapod", None, "out"),
    "null": lambda: evorobo.run(SEARCH, out="a\0"),
    "nested": lambda: evorobo.repertoire(damage=ENDLESS),
    "key": lambda: evorobo.run(SEARCH | {1: 2}),
    "too long": lambda: evorobo.load("x" * 300),
    "task": lambda: evorobo.solve(np.zeros(3)),
    "algorithm": lambda: evorobo.solve("arm", {"kind": ["es"]}),
    "shape": lambda: evorobo.problem("arm").evaluate([[0.5] * 3]),
    "numbers": lambda: evorobo.problem("xor").evaluate([["a"]]),
    "seed": lambda: evorobo.problem("arm").evaluate([0.5] * 12, seed=-1),
    "gait": lambda: evorobo.simulate(gait=[[0.5] * 36, [0.5]]),
}


@pytest.mark.parametrize(("words", "attempt"), WRONG.items(), ids=WRONG)
def test_python_names_an_argument_of_the_wrong_type_or_shape(tmp_path, monkeypatch, words, attempt):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(evorobo.InputError, match=words):
        attempt()
    assert not list(tmp_path.iterdir())


def test_python_takes_numpys_numbers_and_any_path(tmp_path):
    result = evorobo.run(SEARCH, out=tmp_path / "run", workers=np.int64(1), progress=0)
    assert evorobo.resume(result, evaluations=np.float32(8), **QUIET).summary["evaluations"] == 8
    assert pickle.loads(pickle.dumps(evorobo.load)) is evorobo.load


@pytest.mark.parametrize("workers", [1, 2])
def test_the_largest_study_begins_before_it_has_made_its_folders(tmp_path, monkeypatch, workers):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(
        "evorobo.runs.study._attempt" if workers == 1 else "evorobo.parallel.executors.Processes.map", interrupt
    )
    study = {"kind": "comparison", "base": SEARCH, "sweep": {"task.noise": [0, 1]}, "seeds": 1000}
    with pytest.raises(KeyboardInterrupt):
        evorobo.run(study, out=tmp_path / "study", workers=workers, progress=False)
    assert 1 <= len(list(tmp_path.glob("study/seed-*/*"))) <= 64 * workers


def test_a_study_of_more_runs_than_are_prepared_at_a_time_does_them_all(tmp_path, monkeypatch):
    monkeypatch.setattr("evorobo.runs.study.AHEAD", 1)
    monkeypatch.setattr("evorobo.parallel.executors.Processes.map", lambda _, *call: map(*call))
    evorobo.run(SEARCH, seeds=5, out=tmp_path / "study", workers=2, progress=False)
    assert len(list(tmp_path.glob("study/seed-*/summary.json"))) == 5


def test_a_sweep_of_too_many_variants_is_refused():
    sweep = {"task.noise": list(range(101)), "task.floor": list(range(100))}
    with pytest.raises(evorobo.InputError, match="10,000 variants"):
        evorobo.run({"kind": "comparison", "base": SEARCH, "sweep": sweep})
