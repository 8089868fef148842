from pathlib import Path

import nbformat
from nbclient import NotebookClient

SMALL = """
from functools import partial
GAITS, CREATURES, two = 1000, 16, {"workers": 2}
evorobo.repertoire = partial(evorobo.repertoire, episode={"seconds": 0.5}, confirm={"random": 2, "best": 1}, **two)
evorobo.recover = partial(evorobo.recover, trials=1, **two)
finals = {"finalists": 2, "fresh_episodes": 1, "seconds": 1}
evorobo.evolve = partial(evorobo.evolve, learning=4, episode={"seconds": 0.5}, finals=finals, **two)
evorobo.write_report = partial(evorobo.write_report, **two)
"""


def test_the_tour_runs_with_spawned_workers_and_shows_its_pictures(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "examples/tour.ipynb", as_version=4)
    notebook.cells.insert(2, nbformat.v4.new_code_cell(SMALL))
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum(output.get("data", {}).get("text/html", "").startswith("<img") for output in outputs) == 3
    assert outputs[-1]["data"]["text/html"].startswith("<iframe")
    assert any("python:stride_tall" in output.get("text", "") for output in outputs)
