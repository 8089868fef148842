"""Large repertoires and batches take little more memory than their own numbers, or are refused."""

import numpy as np
import pytest
from builders import peak_bytes

import evorobo
from evorobo.exports import player_export
from evorobo.search import gaussian_process as process
from evorobo.store import RunFolder
from evorobo.store.repertoires import elites_csv, ite_file, read_repertoire, sort_in_place


def test_a_repertoire_is_read_sorted_and_written_with_no_copy(tmp_path):
    rows = np.random.default_rng(0).random((4000, 43)).round(2)  # Many distances are tied.
    np.savetxt(tmp_path / "elites.dat", rows, "%.12f")
    peak, elites = peak_bytes(lambda: read_repertoire(tmp_path / "elites.dat", "ite", 36, 6))
    assert peak < 1.5 * rows.nbytes
    for write in (ite_file, elites_csv):
        peak, content = peak_bytes(lambda write=write: write(elites))
        assert peak < 1.5 * len(content)
    assert peak_bytes(lambda: sort_in_place(elites))[0] < rows.nbytes / 10
    assert np.c_[elites.descriptors, elites.fitness, elites.genomes].tolist() == sorted(
        rows.tolist(), key=lambda row: -row[6]
    )
    large = np.zeros(10_000_000)
    assert peak_bytes(lambda: RunFolder(tmp_path).write_arrays("large.npz", {"zeros": large}))[0] < large.nbytes / 2


def test_a_gaussian_process_answers_for_many_gaits_a_few_at_a_time(monkeypatch):
    rng = np.random.default_rng(0)
    arguments = rng.random((20, 6)), rng.normal(size=20), rng.random((20_000, 6)), 0.4, 0.001
    whole = process.posterior(*arguments)
    monkeypatch.setattr(process, "MAX_PAIRS", 10_000)
    peak, pieces = peak_bytes(lambda: process.posterior(*arguments))
    np.testing.assert_allclose(pieces, whole, atol=1e-12)
    assert peak < 20 * 20_000 * 8 / 2


@pytest.mark.parametrize(
    "job",
    [
        {"kind": "repertoire", "batch_size": 10**6},
        {"kind": "search", "brain": "neat", "algorithm": {"kind": "map-elites", "batch_size": 10**5}},
    ],
)
def test_a_batch_too_large_for_memory_is_refused_before_any_work(tmp_path, job):
    with pytest.raises(evorobo.InputError, match="limit is 10,000,000 genes"):
        evorobo.run(job, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "gaits.txt").write_text("0 " * 600_000)
    with pytest.raises(evorobo.InputError, match="line 1: longer than the limit"):
        evorobo.simulate(gait=tmp_path / "gaits.txt")


@pytest.mark.parametrize("settings", [{}, {"max_load": 1}])
def test_a_player_too_large_for_memory_is_refused(small_run, tmp_path, monkeypatch, settings):
    monkeypatch.setattr(player_export, "MAX_ANGLES", 10 * 60 * 18)
    with pytest.raises(evorobo.InputError, match="at most 10 gaits"):
        evorobo.export(small_run, "player", tmp_path / "player", **settings)
    assert not (tmp_path / "player").exists()
