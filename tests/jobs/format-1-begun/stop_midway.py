"""Made stopped.tar.xz. It reaches into release 0.2.0, so it runs only with that installed, in an empty folder.

Each run is interrupted just after a save. NAME.end.npz holds the elites that a search on a classic task ends with in
that release. Pictures are left out.
"""

import io
import shutil
import sys
import tarfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from evorobo.store.creatures import CreatureBook

import evorobo
from evorobo.jobs import checkpoint
from evorobo.store import RunFolder

QUIET = {"workers": 1, "progress": False}
OWN = """def sideways(rollout):
    return rollout.position[:, -1, 1] - rollout.position[:, 0, 1]


def trial(gait):
    return 0.1 * float(gait.genome[0])
"""
SECOND, FEW = {"episode": {"seconds": 1}}, {"confirm": {"random": 3, "best": 2}}
GAITS = {"kind": "repertoire", "robot": "quadruped", "evaluations": 200, "batch_size": 40} | SECOND | FEW
ALGORITHMS = {
    "map-elites": {"batch_size": 16, "bins": 8},
    "cma-me": {"emitters": 2, "samples": 8, "bins": 8},
    "cma-mae": {"emitters": 2, "samples": 8, "bins": 8},
    "deep-grid": {"batch_size": 16, "bins": 4, "depth": 3},
    "aurora": {"batch_size": 16, "bins": 8},
    "sail": {"batch_size": 16, "bins": 8, "predictions": 100},
    "novelty": {"population": 16},
    "local-competition": {"population": 16},
    "nsga2": {"population": 16},
    "genetic": {"population": 16, "mutation": "self-adaptive"},
    "neat": {"population": 16, "species": 3},
    "es": {"population": 16},
    "cma-es": {"population": 16},
    "random": {"batch_size": 16},
}
CLASSIC_TASKS = {"neat": "xor", "nsga2": {"kind": "zdt1", "genes": 4}}
BRAINS = {
    "gait": "map-elites",
    "cpg": "cma-es",
    "feed-forward": "es",
    "ctrnn": "genetic",
    "hebbian": "random",
    "neat": "neat",
    "hyperneat": "neat",
}


def stop(name, values, after, times=1):
    """Runs until it has saved the file `after` so many times."""
    owner, method = (CreatureBook, "add") if after == "creatures.sqlite" else (RunFolder, "write")
    save, left = getattr(owner, method), iter(range(times - 1, -1, -1))

    def saving(self, *arguments):
        save(self, *arguments)
        if (owner is CreatureBook or (self.path / arguments[0]).match(after)) and not next(left):
            raise KeyboardInterrupt

    with patch.object(owner, method, saving), suppress(KeyboardInterrupt):
        evorobo.run(values, out=Path("runs", name), **QUIET)
        sys.exit(f"{name} was not stopped")


def search(algorithm, task, **more):
    settings = {"algorithm": {"kind": algorithm} | ALGORITHMS[algorithm], "task": task, "rescore": {"bins": 4}}
    return {"kind": "search", "evaluations": 96, "confirm": 2, "pictures": False} | settings | more


def evolution(search, body, brain, **more):
    sizes = {"evaluations": 32, "learning": 2, "batch_size": 4, "founders": 4, "population": 4}
    finals = {"finals": {"finalists": 3, "fresh_episodes": 1, "seconds": 1}, "pictures": False}
    return {"kind": "evolution", "search": search, "body": body, "brain": brain} | sizes | finals | SECOND | more


checkpoint.SAVE_SECONDS = -1
Path("runs").mkdir()
Path("runs/own.py").write_text(OWN)

stop("repertoire", GAITS, "metrics.csv", 4)
stop("repertoire-confirming", GAITS | {"confirm": {"random": 12, "best": 2}}, "parts.json")
gaits = evorobo.run(GAITS, out="gaits", **QUIET)
(source,) = evorobo.export(
    evorobo.run(GAITS | {"robot": "hexapod", "evaluations": 60}, out="six", **QUIET), "ite", "a.dat"
)
stop(
    "import",
    {"kind": "import", "source": str(source), "layout": "ite", "confirm": {"random": 12, "best": 2}} | SECOND,
    "parts.json",
)
stop("demo", {"kind": "demo", "evaluations": 60, "motions": 1}, "recovery/experiment.toml")

for name in ALGORITHMS:
    values = search(name, CLASSIC_TASKS.get(name, {"kind": "arm", "genes": 4}), brain={"neat": "neat"}.get(name))
    stop(f"search-{name}", values, "metrics.csv", 5)
    shutil.copy(evorobo.run(values, out=name, **QUIET).folder / "repertoire.npz", f"runs/search-{name}.end.npz")
walking = {"kind": "locomotion", "robot": "quadruped"} | SECOND
for brain, name in BRAINS.items():
    few = {"kind": name, "batch_size" if "batch_size" in ALGORITHMS[name] else "population": 4}
    values = search(name, walking, brain=brain, evaluations=12) | {"algorithm": few}
    stop(f"walker-{brain}", values, "metrics.csv", 2)
stop("own-search", search("map-elites", walking | {"fitness": "runs/own.py:sideways"}), "metrics.csv", 5)

stop("evolution-map-elites", evolution("map-elites", "grammar", "cpg"), "creatures.sqlite", 3)
stop("evolution-generational", evolution("generational", "tree", "neural"), "creatures.sqlite", 3)
stop("evolution-nsga2", evolution("nsga2", "sims", "cpg-feedback"), "creatures.sqlite", 3)
stop("evolution-finals", evolution("map-elites", "cppn", "hyperneat", evaluations=8), "parts.json", 2)
stop("own-evolution", evolution("map-elites", "grammar", "cpg", fitness="runs/own.py:sideways"), "creatures.sqlite", 3)

trials = {"run": str(gaits.folder), "trials": 4, "ite": {"good_enough": 1}}
recovery = {"kind": "recovery", "method": "ite", "animation": False} | trials
stop("recovery", recovery | {"damage": "lock:0"}, "trials.csv")
with patch("sys.stdin", io.StringIO("1.1 cm\n2.3 cm\n")):
    stop("recovery-manual", recovery | {"manual": True, "method": "fastest"}, "measurements.json", 2)
stop("own-trial", recovery | {"trial": "runs/own.py:trial", "method": "fastest"}, "measurements.json", 2)
stop("survey", {"kind": "survey", "damages": ["lock:0", "lock:1"], "methods": ["ite"]} | trials, "parts.json")
journeys = {"repertoire": GAITS | {"descriptor": "position"}, "journeys": 1, "planning": {"max_steps": 2}}
stop("navigation", {"kind": "navigation"} | journeys, "navigation/parts.json")
bodies = {"robots": [], "bodies": 2, "body_evaluations": 40, "worlds": [{}], "confirm": {"random": 1, "best": 1}}
stop("agreement", {"kind": "agreement"} | bodies, "parts.json")
stop("rivals", {"kind": "rivals", "batches": 1, "generations": 1}, "experiment.toml")
study = {"base": search("map-elites", {"kind": "arm", "genes": 4}), "sweep": {"algorithm.bins": [4, 8]}, "seeds": 2}
stop("study", {"kind": "comparison", "figures": ["best"]} | study, "seed-1/*/metrics.csv", 3)

shutil.copytree("runs", "stopped", ignore=shutil.ignore_patterns("*.png", "*.gif"))
with tarfile.open("stopped.tar.xz", "w:xz") as archive:
    for path in sorted(filter(Path.is_file, Path("stopped").rglob("*"))):
        entry = tarfile.TarInfo(path.relative_to("stopped").as_posix())  # With no owner and no date.
        entry.size = path.stat().st_size
        archive.addfile(entry, io.BytesIO(path.read_bytes()))
