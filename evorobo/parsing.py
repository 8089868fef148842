"""Turns TOML and JSON into values that are safe to walk through recursively."""

import json
import re
import tomllib
import unicodedata
from typing import Any

from evorobo.errors import InputError

MAX_DEPTH = 200  # A tree genome takes two levels for each module.
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
# The memory that tomllib takes grows with the square of a dotted key's length.
LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")


def parse_toml(text: str, source: object) -> dict[str, Any]:
    if LONG_KEY.search(text):
        raise InputError(f"{source}: {TOO_DEEP}")
    return dict(_parsed(tomllib, "TOML", text, source))


def parse_json(text: str, source: object) -> Any:
    return _parsed(json, "JSON", text, source)


def _parsed(parser: Any, language: str, text: str, source: object) -> Any:
    try:
        values = parser.loads(text)
    except RecursionError:
        raise InputError(f"{source}: {TOO_DEEP}") from None
    except ValueError as error:  # Also a number of thousands of digits.
        raise InputError(f"{source} is damaged, or not valid {language}: {error}{_lookalike(text, error)}") from None
    check_nested(values, source)
    return values


def _lookalike(text: str, error: ValueError) -> str:
    """Web pages and word processors put in spaces, quotes and dashes that only look like TOML's."""
    place = re.search(r"line (\d+), column (\d+)", str(error))
    found = place and text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
    if not found or found.isascii():
        return ""
    return f"; there it has the character {unicodedata.name(found, repr(found))}, so type a plain one in its place"


def check_nested(values: object, source: object) -> None:
    """Goes a level at a time, so a list that holds itself is merely too deep."""
    level = [values]
    for _ in range(MAX_DEPTH + 1):
        if any(isinstance(each, str) and "\0" in each for each in level):
            raise InputError(f"{source}: text may not hold a null character")
        holders = {id(each): each for each in level if isinstance(each, dict | list | tuple)}.values()
        if not holders:
            return
        level = [inner for each in holders for inner in (each.values() if isinstance(each, dict) else each)]
    raise InputError(f"{source}: {TOO_DEEP}")
