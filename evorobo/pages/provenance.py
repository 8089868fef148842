"""How a run was made and can be made again, with no path of the author's machine."""

import shlex
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import tomli_w

from evorobo.report.motions import Data
from evorobo.settings import read_toml
from evorobo.shipped import MADE_BY
from evorobo.store import EXPERIMENT, RunFolder
from evorobo.user_code import is_label


def public_name(folder: Path) -> Path:
    """As it was given, if that is below the working folder, and else its own name alone."""
    is_below = folder.parts and not folder.is_absolute() and ".." not in folder.parts
    return folder if is_below else Path(folder.resolve().name)


def command(verb: str, path: Path) -> str:
    return shlex.join(["evorobo", verb, path.as_posix()])


def provenance(folder: Path, name: Path) -> Data:
    values = read_toml(folder / EXPERIMENT)
    versions, own_code = values.pop("versions"), set()

    def public(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: public(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(public, value))
        if isinstance(value, str) and (PurePosixPath(value).is_absolute() or PureWindowsPath(value).is_absolute()):
            value = PureWindowsPath(value).name  # Which splits at either slash.
        if is_label(value):
            own_code.add(value)
        return value

    settings = tomli_w.dumps(public(values))
    return {
        "type": "provenance",
        "title": "Reproduce it",
        "note": f"It also needs its author's own code: {', '.join(sorted(own_code))}." if own_code else "",
        "command": command("run", Path(MADE_BY[folder.name]) if RunFolder(folder).is_shipped else name / EXPERIMENT),
        "versions": versions,
        "settings": settings,
    }
