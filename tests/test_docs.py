"""The manual's examples run, at small budgets, and its links lead somewhere."""

import re
import tomllib
from pathlib import Path

import pytest
from builders import SMALL_METHODS

from evorobo.encodings import Kit
from evorobo.jobs import api
from evorobo.jobs.kinds import parse_job
from evorobo.jobs.runner import Runner
from evorobo.robot.notes import RobotNotes

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SMALL = {
    "repertoire": {"evaluations": 300, "confirm": {"random": 1, "best": 1}, "episode": {"seconds": 0.2}},
    "recovery": {"trials": 2} | SMALL_METHODS,
    "search": {"evaluations": 300, "confirm": 1, "pictures": False},
    "evolution": {"evaluations": 8, "pictures": False, "finals": {"finalists": 1, "fresh_episodes": 1, "seconds": 1}},
}


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch, capsys):
    start = api.start
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        api, "start", lambda job, settings, *_: start(job, settings | SMALL[job["kind"]], None, Runner(1, False))
    )
    for code in blocks(page, "python"):
        exec(code, {})
        assert capsys.readouterr().out


def test_toml_examples_are_valid():
    kit, experiment, notes = (
        tomllib.loads(*blocks(ROOT / f"docs/{name}.md", "toml")) for name in ("evolution", "experiments", "robots")
    )
    assert Kit.parse(kit) == Kit()
    assert parse_job(experiment).evaluations == 200_000
    assert parse_job(tomllib.loads(*blocks(ROOT / "docs/search.md", "toml"))).gather(Runner(1, False))
    for study in blocks(ROOT / "docs/studies.md", "toml"):
        assert parse_job(tomllib.loads(study)).gather(Runner(1, False))[0].replicates()
    assert RobotNotes.parse(notes).legs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / path).is_file()
        if anchor:
            headings = re.findall("^#+ (.*)", (page.parent / path).read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
