import json
import subprocess
import sys

import pytest

from evorobo.cli import main


@pytest.fixture
def call(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capfd.readouterr()

    return call


@pytest.fixture
def summary_of(call):
    """Of a command that must succeed, without its timings."""

    def untimed(value):
        if isinstance(value, list):
            return [untimed(each) for each in value if not (isinstance(each, str) and "_seconds" in each)]
        if not isinstance(value, dict):
            return value
        if "seconds" in value.get("figure", ""):  # A study's test of a timing.
            return None
        return {key: untimed(each) for key, each in value.items() if "seconds" not in key}

    def summary_of(*arguments):
        code, out, error = call(*arguments, "--json")
        assert code == 0, error
        return untimed(json.loads(out))

    return summary_of


@pytest.fixture
def launch(tmp_path):
    """Starts the command in a process of its own, after any other code."""
    processes = []

    def launch(*arguments, first="pass"):
        command = [sys.executable, "-c", f"{first}\nfrom evorobo.cli import main; main()", *map(str, arguments)]
        processes.append(
            subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        )
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.communicate()
