"""Finds the ROS packages and the mesh files that a robot's file names, without ROS."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice, takewhile
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from evorobo.errors import InputError
from evorobo.settings import read_toml

REFERENCE = re.compile(
    r"(?:file://)?(?:(?:package|model)://([^/]*)/|\$\(find +([^)\s]+)\)/|package://)?(.*)", re.DOTALL
)
LEVELS, MAX_FOLDERS = 3, 3000  # How far up and down a package is looked for, and in how many folders from each start.


def run_around(path: Path) -> Path | None:
    """The run that holds this file. It may be a stranger's, so the file may run no code and name nothing outside."""
    for folder in Path(os.path.abspath(path)).parents:  # noqa: PTH100 (A link must not lead out of the run.)
        with suppress(InputError):
            if "versions" in read_toml(folder / "experiment.toml"):
                return folder.resolve()
    return None


class Packages:
    """As one robot's file sees them. `references` are all the meshes that it names."""

    def __init__(self, path: Path, references: Iterable[str] = ()) -> None:
        self.folder, self.run = path.parent.resolve(), run_around(path)
        self.named = {_parts(reference)[0] for reference in references} - {""}
        self.stand_ins: dict[str, None] = {}  # The files that were taken for want of those named.
        self.homes = cache(self._homes)

    def file(self, reference: str) -> Path:
        if self.run:
            own = (self.folder / reference).resolve()
            if own.is_relative_to(self.run) and own.suffix == ".obj" and own.is_file():
                return own
            raise InputError(f"a run may use only the OBJ meshes in its own folder, and {reference!r} is none of them")
        package, path = _parts(reference)
        if found := _file(self.folder, f"{package}/{path}" if package else path):
            return found
        homes = self.homes(package) if package else []
        for home in homes:
            if found := _file(home, path):
                return found
        homes = list(filter(_name, homes))  # A mere folder of that name may be no package.
        # A package that is nowhere may be the file's own, renamed since, unless the file names its own one as well.
        is_another = package and any(_name(folder) in self.named - {package} for folder in self._own)
        if not is_another and (found := self._by_ending(path, homes or self._own)):
            self.stand_ins[f"{os.path.relpath(found, self.folder)} for {reference}"] = None
            return found
        cause = f"the package {package!r} is not nearby; add its folder to ROS_PACKAGE_PATH"
        advice = cause if package and not homes else "keep the package's folders as they came"
        raise InputError(f"cannot find the mesh {reference!r}: {advice}, or put the mesh beside the URDF")

    def _homes(self, package: str) -> list[Path]:
        """The folders of that name, or whose package.xml gives it: first those above the file, then those nearby."""
        above = [folder for folder in (self.folder, *self.folder.parents) if package in (folder.name, _name(folder))]
        return above or [folder for folder, name in self._nearby if package in (folder.name, name)]

    @cached_property
    def _own(self) -> list[Path]:
        """The file's folder and those above it, as far as its package reaches."""
        above = [self.folder, *self.folder.parents]
        below_root = list(takewhile(lambda folder: not _name(folder), above))
        return above[: len(below_root) + 1 if len(below_root) < len(above) else LEVELS + 1]

    @cached_property
    def _nearby(self) -> list[tuple[Path, str]]:
        listed = os.environ.get("ROS_PACKAGE_PATH", "").split(os.pathsep)
        installed = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
        starts = [*map(Path, filter(None, listed)), *(Path(each, "share") for each in installed if each)]
        starts += [folder for folder in [self.folder, *self.folder.parents][: LEVELS + 1] if folder != folder.parent]
        found = dict.fromkeys(folder for start in starts for folder in islice(_below(start), MAX_FOLDERS))
        return [(folder, _name(folder)) for folder in found]

    @staticmethod
    def _by_ending(path: str, folders: list[Path]) -> Path | None:
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        endings = ("/".join(parts[first:]) for first in range(len(parts)))
        return next((found for ending in endings for folder in folders if (found := _file(folder, ending))), None)


def _parts(reference: str) -> tuple[str, str]:
    """The package, if any, and the path."""
    match = REFERENCE.fullmatch(unquote(reference).replace("\\", "/"))
    assert match
    return match[1] or match[2] or "", match[3]


def _file(folder: Path, path: str) -> Path | None:
    """In any case of letters, as files made on Windows do not keep to one."""
    with suppress(OSError, ValueError):  # A name that no file can have.
        if (folder / path).is_file():
            return folder / path
        any_case = re.sub("[a-zA-Z]", lambda m: f"[{m[0]}{m[0].swapcase()}]", glob.escape(path))
        return next((folder / each for each in sorted(glob.glob(any_case, root_dir=folder))), None)  # noqa: PTH207
    return None


def _name(folder: Path) -> str:
    """That of the package whose root this is, if any."""
    with suppress(OSError, ElementTree.ParseError):
        return (ElementTree.parse(folder / "package.xml").findtext("name") or "").strip()
    return ""


def _below(start: Path) -> Iterator[Path]:
    """Level by level."""
    level = [start]
    for _ in range(LEVELS + 1):
        yield from level
        level = [each for folder in level for each in _folders(folder)][:MAX_FOLDERS]


def _folders(folder: Path) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        return sorted(Path(entry.path) for entry in entries if entry.name[0] != "." and entry.is_dir())
    return []
