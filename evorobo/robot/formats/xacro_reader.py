"""Expands a xacro template to URDF with ROS's own library, but with no ROS installed."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

import xacro
from xacro import substitution_args

from evorobo.errors import InputError
from evorobo.robot.formats.packages import Packages


def expand(path: Path, arguments: Mapping[str, object]) -> tuple[bytes, list[str], list[str]]:
    """The URDF; the includes and macros that were left out; and the files that stood in for others.

    Robots often include a camera or a scanner from a package that comes only with ROS, and walk without it.
    """
    packages, left_out = Packages(path), list[str]()
    includes, call = xacro.get_include_files, xacro.handle_macro_call

    def find(package: str) -> str:
        return next((home.as_posix() for home in packages.homes(package)), f"package://{package}")

    def present_includes(*given: Any) -> Iterator[str]:
        for name in includes(*given):
            reference = re.sub(".*(?=package://)", "", name)
            try:  # A plain path may be from the folder in which its author runs xacro.
                yield name if Path(name).is_file() else str(packages.file(reference))
            except InputError:
                if reference == name:
                    yield name  # The library reports it, unless it is optional.
                else:
                    left_out.append(reference)

    def known_call(node: Any, *given: Any) -> bool:
        try:
            return bool(call(node, *given))
        except xacro.XacroException as error:
            if not (left_out and str(error) == f"unknown macro name: {node.tagName}"):
                raise
        left_out.append(node.tagName)
        node.parentNode.removeChild(node)
        return True

    mappings = {key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in arguments.items()}
    with (
        patch.object(substitution_args, "_eval_find", find),  # The library would ask ROS.
        patch.dict(substitution_args._eval_dict, find=find),
        patch.multiple(xacro, get_include_files=present_includes, handle_macro_call=known_call),
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        try:
            document = xacro.process_file(str(path.resolve()), mappings=mappings)
        except Exception as error:  # Its expressions can raise anything.
            raise InputError(_explained(error, left_out, path)) from None
    return document.toprettyxml(encoding="utf-8"), left_out, list(packages.stand_ins)


def _explained(error: Exception, left_out: list[str], path: Path) -> str:
    problem = f"xacro cannot expand {Path(xacro.filestack[-1] if xacro.filestack else path).name}: "
    problem += " ".join(str(error).split())
    if "Undefined substitution argument" in problem:
        return f'{problem}; give it in {path.with_suffix(".toml")}, as arguments = {{ NAME = "VALUE" }}'
    return f"{problem}; it lacks {left_out[0]}, so add that package to ROS_PACKAGE_PATH" if left_out else problem
