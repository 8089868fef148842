"""Other programs' repertoires, and files as people save them."""

import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

import evorobo
from evorobo.robot import load_robot
from evorobo.robot.files import robot_files
from evorobo.shipped import locate

QUICK = "--set", "confirm={random=1, best=1}", "--workers", 1
ROWS = np.random.default_rng(0).random((30, 43)).round(3)


def table(path, rows, between=" ", header=""):
    lines = ["# From the lab", *[header] * bool(header), "", *(between.join(map(str, row)) for row in rows), ""]
    path.write_text("\n".join(lines), encoding="utf-8-sig", newline="\r\n")
    return path


def test_an_exported_repertoire_imports_whole_and_recovers(summary_of, small_run, tmp_path):
    # With no gait confirmed, every distance goes out as it is stored.
    run = shutil.copytree(small_run.folder, tmp_path / "run", ignore=shutil.ignore_patterns("confirmation.csv"))
    for layout, name in ("ite", "map.dat"), ("csv", "map.csv"):
        assert summary_of("export", run, "--format", layout, "--out", name) == {"files": [name]}
    assert (
        np.loadtxt(tmp_path / "map.csv", delimiter=",", skiprows=1, dtype=np.float32)[:, 8:].tolist()
        == small_run.genomes.tolist()
    )
    for distances in "stored", "simulated":
        summary = summary_of(
            "import", "map.dat", "--format", "ite", "--distances", distances, "--out", distances, *QUICK
        )
        assert (summary["cells"], summary["best_m"]) == pytest.approx(
            (len(small_run.genomes), small_run.distances[0]), rel=0.02
        )
    for ours, theirs in zip(small_run.elites, evorobo.load(tmp_path / "stored").elites, strict=True):
        np.testing.assert_array_equal(ours, theirs.astype(np.float32))
    options = "--damage", "lose:0", "--method", "ite", "--trials", 2, "--set", "animation=false"
    assert (
        summary_of("recover", "stored", *options)["gait"] == summary_of("recover", small_run.folder, *options)["gait"]
    )


def test_the_published_repertoire_keeps_every_elite(summary_of, call, data):
    path = data / "repertoires/ite/archive0.dat"
    summary = summary_of("import", path, "--format", "ite", *QUICK)
    assert (summary["cells"], summary["best_m"]) == (len(np.loadtxt(path)), np.loadtxt(path)[:, 6].max())
    assert "is the format ite?" in call("import", path, "--format", "pymap-elites")[2]


@pytest.mark.parametrize(("between", "centroids"), [(" ", 6), (",", 0), ("\t", 6)])
def test_pymap_elites_files_read_alike_however_they_are_saved(summary_of, tmp_path, between, centroids):
    rows = np.c_[ROWS[:, :1], np.zeros((30, centroids)), ROWS[:, 1:]]
    header = between.join(f"x{n}" for n in range(rows.shape[1]))
    summary_of(
        "import",
        table(tmp_path / "ma carte é.dat", rows, between, header),
        "--format",
        "pymap-elites",
        "--out",
        "run",
        *QUICK,
    )
    genomes, distances, descriptors = evorobo.load(tmp_path / "run").elites
    assert np.c_[distances, descriptors, genomes].tolist() == ROWS[np.argsort(-ROWS[:, 0], kind="stable")].tolist()


@pytest.mark.parametrize(
    ("row", "message"),
    [(ROWS[0, 1:], "found 42 values"), (["0,5", *ROWS[0, 1:]], "with a point"), (["nan", *ROWS[0, 1:]], "'nan'")],
)
def test_a_doubtful_line_is_named(call, tmp_path, row, message):
    code, _, error = call("import", table(tmp_path / "map.dat", [*ROWS[:2], row]), "--format", "ite")
    assert (code, "map.dat, line 5" in error, message in error) == (2, True, True)


def test_a_robot_a_kit_and_a_gait_list_read_alike_from_windows(summary_of, tmp_path):
    def resaved(source, name):
        (tmp_path / "mes robots").mkdir(exist_ok=True)
        (tmp_path / "mes robots" / name).write_text(f"\n{source}\n\n", encoding="utf-8-sig", newline="\r\n")
        return f"mes robots/{name}"

    urdf = locate("robot", "hexapod", ".urdf")
    resaved(urdf.with_suffix(".toml").read_text(), "héxa.toml")
    np.savetxt(tmp_path / "plain.txt", ROWS[:2, :36])
    gaits = table(tmp_path / "gaits.tsv", ROWS[:2, :36], "\t", "\t".join(f"gene {n}" for n in range(36)))
    assert summary_of("simulate", resaved(urdf.read_text(), "héxa.urdf"), "--gait", gaits) == summary_of(
        "simulate", "--gait", "plain.txt"
    )
    small = (
        "--evaluations",
        1,
        "--set",
        "pictures=false",
        "--set",
        "finals={finalists=1, fresh_episodes=1, seconds=1}",
        "--workers",
        1,
    )
    kit = resaved("# Heavier\n[core]\nmass = 0.5", "kit à moi.toml")
    assert summary_of("evolve", "--modules", kit, *small) == summary_of("evolve", "--set", "kit.core.mass=0.5", *small)


def test_twelve_legs_get_a_map_that_fits_and_huge_files_are_refused(summary_of, call, tmp_path, hexapod):
    def copy(link):
        joint = replace(link.joint, name=f"{link.joint.name}b")
        joint = (
            joint
            if link.parent
            else replace(joint, origin=replace(joint.origin, xyz=tuple(np.add(joint.origin.xyz, (0.5, 0, 0)))))
        )
        return replace(link, name=f"{link.name}b", parent=link.parent and link.parent + 18, joint=joint)

    centipede = replace(hexapod, links=(*hexapod.links, *map(copy, hexapod.links[1:])), legs=())
    (tmp_path / "long.urdf").write_bytes(robot_files(centipede)["robot.urdf"])
    assert len(load_robot(tmp_path / "long.urdf").legs) == 12
    summary_of("repertoire", "long.urdf", "--evaluations", 16, "--set", "episode.seconds=0.2", "--out", "run", *QUICK)
    assert "bins = 2\n" in (tmp_path / "run/experiment.toml").read_text()
    assert "limit is 1,000,000" in call("repertoire", "long.urdf", "--set", "search.bins=5")[2]
    with (tmp_path / "huge.dat").open("wb") as file:
        file.truncate(300_000_000)
    for command in ("import", "huge.dat", "--format", "ite"), ("run", "huge.dat"), ("check", "huge.dat"):
        assert "over the limit" in call(*command)[2]


def test_names_stay_text_in_xml_and_csv(summary_of, tmp_path):
    name = '=1+1,"<b>'
    text = locate("robot", "snake", ".urdf").read_text().replace("pitch0", "=1+1,&quot;&lt;b&gt;")
    (tmp_path / "odd.urdf").write_text(text)
    summary_of("repertoire", "odd.urdf", "--evaluations", 16, "--set", "episode.seconds=0.2", "--out", "run", *QUICK)
    summary_of(
        "recover",
        "run",
        "--damage",
        "weaken:0:0.5",
        "--method",
        "ite",
        "--trials",
        1,
        "--set",
        "animation=false",
        "--out",
        "lame",
    )
    assert next(csv.reader((tmp_path / "lame/gait.csv").read_text().splitlines()))[1] == f"'{name}"
    shutil.rmtree(tmp_path / "run")
    summary_of("export", "lame", "--format", "urdf", "--out", "again.urdf")
    assert load_robot(tmp_path / "again.urdf").joints[0].name == name
