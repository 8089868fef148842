"""The hexapod's repertoire that comes with the package."""

from pathlib import Path

import numpy as np
import pytest
from builders import gaits_in

import evorobo
from evorobo.runs.experiment_file import read_experiment
from evorobo.runs.runner import Runner
from evorobo.runs.stored import parse_job, stored_job
from evorobo.shipped import MADE_BY, locate, repertoires
from evorobo.store import RunFolder
from evorobo.tasks import distance


@pytest.mark.parametrize("name", repertoires())
def test_it_is_what_its_experiment_makes_and_walks_as_stored(name):
    stored = gaits_in(name)
    experiment = parse_job(read_experiment(locate("experiment", MADE_BY[name], ".toml")))
    job, (today, _) = stored_job(RunFolder.open(name)), experiment.prepare(Runner())
    assert job.prepare(Runner())[0] == today
    assert stored.summary["evaluations"] == experiment.evaluations
    assert sum(map(len, RunFolder(stored.folder).files().values())) < 5e6
    some = np.arange(0, len(stored.genomes), 200)
    walked = distance(evorobo.simulate(name, stored.genomes[some], workers=1))
    assert walked.sum() / stored.distances[some].sum() == pytest.approx(1, abs=0.07)


def test_commands_take_it_by_name_and_write_nothing_into_it(call, summary_of):
    before = RunFolder.open("hexapod").files()
    Path("mine.toml").write_text('kind = "recovery"\nrun = "hexapod"\ndamage = "lose:0"\nmethod = "ite"')
    recovery = summary_of("recover", "hexapod", "--damage", "lose:0", "--method", "ite", "--set", "animation=false")
    assert recovery["after_m_s"] > 0.15
    assert summary_of("run", Path("mine.toml").resolve(), "--set", "animation=false") == recovery
    assert summary_of("replay", "hexapod", "--seconds", 0.1, "--width", 64, "--workers", 1)["files"] == ["replay-1.gif"]
    assert call("report", "hexapod", "--motions", 1, "--workers", 1)[0] == 0
    assert "evorobo run hexapod-shipped" in Path("report-1.html").read_text(encoding="utf-8")
    assert summary_of("resume", "hexapod")["cells"] == len(evorobo.load("hexapod").genomes)
    assert call("resume", "hexapod", "--evaluations", "5e7")[0] == 2
    assert RunFolder.open("hexapod").files() == before


def test_a_folder_of_that_name_is_never_passed_over(call):
    Path("hexapod").mkdir()
    code, _, error = call("recover", "hexapod", "--damage", "lose:0")
    assert (code, "has no experiment.toml" in error) == (2, True)
