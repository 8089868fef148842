"""Runs that were stored in format 1. Every later version must open them, whole."""

import shutil
from pathlib import Path

import pytest

import evorobo
from evorobo.jobs.stored_repertoire import StoredRepertoire
from evorobo.robot import load_robot

STORED = Path(__file__).parent / "format-1"
QUIET = {"workers": 1, "progress": False}


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(STORED, tmp_path / "runs"))


def test_a_stored_repertoire_opens_and_goes_on(stored):
    old = evorobo.load(stored / "repertoire")
    cells = len(old.genomes)
    assert (cells, old.distances[0]) == pytest.approx((old.summary["cells"], old.summary["best_m"]))
    assert len(old.robot.legs) == 2
    assert evorobo.resume(old, evaluations=200, **QUIET).summary["cells"] >= cells


def test_a_stored_recovery_opens(stored):
    old = evorobo.load(stored / "recovery")
    assert len(old.trials["gait"]) == old.summary["trials"]
    assert evorobo.load(stored / "recovery/repertoire").genomes[old.summary["gait"]] == pytest.approx(old.genome)


@pytest.mark.parametrize("name", ["grammar-cpg", "cppn-hyperneat", "tree-neural", "sims-cpg-feedback"])
def test_stored_creatures_grow_the_same_bodies(stored, name):
    old = evorobo.load(stored / name)
    for row in old.creatures.measures():
        assert old.creatures[row["number"]].genome.body.grown().fingerprint == row["body"]
    assert old.built().robot.mass == pytest.approx(old.summary["mass_kg"])
    assert evorobo.resume(old, evaluations=8, **QUIET).summary["creatures"] == 4


def test_a_newer_format_or_a_damaged_file_is_named(stored):
    experiment = stored / "recovery/experiment.toml"
    experiment.write_text(experiment.read_text().replace("format = 1", "format = 99"))
    with pytest.raises(evorobo.InputError, match="format 99"):
        evorobo.load(experiment.parent)
    (stored / "repertoire/repertoire.npz").write_bytes(b"PK")
    with pytest.raises(evorobo.InputError, match=r"repertoire\.npz is missing or damaged"):
        evorobo.recover(stored / "repertoire", "lose:0")


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.iterdir()))
def test_each_stored_run_opens_and_finishes_again_with_the_same_figures(stored, name):
    """Its last steps are done anew from what the folder holds. Distances may differ by rounding."""
    old = evorobo.load(stored / name).summary
    if name in ("demo", "study", "import", "search", "by-hand"):
        (stored / name / "summary.json").unlink()
        new = evorobo.resume(stored / name, **QUIET).summary
        same = [key for key in old if key in ("cells", "elites", "figures", "repertoire", "trials", "genome")]
        assert [new[key] for key in same] == [old[key] for key in same] != []
    else:
        assert old.items() <= evorobo.resume(stored / name, **QUIET).summary.items()


def test_a_stored_search_and_a_stored_mesh_go_on(stored):
    assert evorobo.resume(stored / "search", evaluations=60, **QUIET).summary["evaluations"] == 60
    assert len(load_robot(stored / "mesh").links[0].shapes[0].corners) == 12


@pytest.mark.parametrize(("name", "inner"), [("comparison", "seed-4/usual"), ("survey", "seed-1/repertoire")])
def test_a_study_that_the_first_release_only_began_goes_on_at_its_step_and_repeats(tmp_path, name, inner):
    begun = shutil.copytree(STORED.with_name("format-1-begun") / name, tmp_path / "begun")
    for result in (
        evorobo.run(begun / "experiment.toml", out=tmp_path / "again", **QUIET),
        evorobo.resume(begun, **QUIET),
    ):
        assert "failed" not in result.summary
        assert StoredRepertoire(result.folder / inner).job.rate == 180
