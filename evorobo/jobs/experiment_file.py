"""Experiment files, and the `KEY=VALUE` changes that can be made to them."""

import re
import tomllib
from collections.abc import Iterable
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import tomli_w

from evorobo.errors import InputError
from evorobo.settings import read_toml
from evorobo.shipped import repertoires, shipped
from evorobo.store import EXPERIMENT

FORMAT = 1
PACKAGES = "evorobo", "numpy", "numba", "pybullet", "scipy"
PATH_KEYS = "robot", "run", "start", "modules", "servos", "source"
CODE = re.compile(r".*\.py:\w+")  # How a file names a function or a class of the user's.

Values = dict[str, Any]


def experiment_text(values: Values) -> str:
    return tomli_w.dumps(
        {"format": FORMAT} | values | {"versions": {name: version(name) for name in PACKAGES if find_spec(name)}}
    )


def read_experiment(path: Path) -> Values:
    values = read_toml(path)
    values.pop("versions", None)
    found = values.pop("format", FORMAT)
    if found != FORMAT:
        raise InputError(f"{path} has format {found!r}, but this evorobo reads format {FORMAT}; upgrade evorobo")
    return anchored(values, path.parent)


def read_stored(folder: Path) -> Values:
    """A run's own file ends with the versions, so one without them was cut short."""
    if "versions" not in read_toml(folder / EXPERIMENT):
        raise InputError(f"{folder / EXPERIMENT} is damaged, or is not a run's own; to start it anew, use: evorobo run")
    return read_experiment(folder / EXPERIMENT)


def anchored(values: Values, base: Path) -> Values:
    """A path in a file is relative to that file."""

    def anchor(key: str, value: Any) -> Any:
        key = key.rpartition(".")[2]  # A sweep's keys may be dotted, and hold lists.
        if isinstance(value, list) and key != "figures":
            return [anchor(key, each) for each in value]
        is_path = isinstance(value, str) and (key in PATH_KEYS or bool(CODE.fullmatch(value)))
        if is_path and not _is_shipped(key, value, base):
            return str(base / value)
        return anchored(value, base) if isinstance(value, dict) and key != "choices" else value

    return {key: anchor(key, value) for key, value in values.items()}


def _is_shipped(key: str, name: str, base: Path) -> bool:
    if key == "run":
        return name in repertoires() and not (base / name).is_dir()
    return key == "robot" and name in shipped("robots", ".urdf")


def merged(values: Values, changes: Values) -> Values:
    """Tables merge key by key, unless the change names another kind. A name is a table with that kind."""

    def merge(old: Any, new: Any) -> Any:
        if isinstance(old, str) and isinstance(new, dict):
            old = {"kind": old}
        are_tables = isinstance(old, dict) and isinstance(new, dict)
        return merged(old, new) if are_tables and new.get("kind", old.get("kind")) == old.get("kind") else new

    return values | {key: merge(values.get(key), new) for key, new in changes.items()}


def parse_changes(assignments: Iterable[str]) -> Values:
    """Each is `key=value` or `table.key=value`. A value is TOML, or else plain text."""
    changes: Values = {}
    for assignment in assignments:
        path, equals, text = (part.strip() for part in assignment.partition("="))
        if not (path and equals):
            raise InputError(f"cannot read --set {assignment!r}; write KEY=VALUE, such as world.friction=0.5")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        *tables, key = path.split(".")
        table = changes
        for name in tables:
            if isinstance(table.get(name), str):
                table[name] = {"kind": table[name]}
            table = table.setdefault(name, {})
            if not isinstance(table, dict):
                raise InputError(f"--set {assignment!r}: {name} was already set to {table!r}")
        table[key] = value
    return changes
