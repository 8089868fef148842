"""A part of a search, as a file names it: a kind, which may be the user's own, or a table with its settings too."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from evorobo.errors import InputError, choose
from evorobo.jobs.experiment_file import Values
from evorobo.settings import Settings

S = TypeVar("S", bound=Settings)
Part = Annotated[Values, BeforeValidator(lambda given: {"kind": given} if isinstance(given, str) else given)]


def options(part: Values) -> dict[str, Any]:
    return {key: value for key, value in part.items() if key != "kind"}


def settings_of(what: str, part: Values, kinds: Mapping[str, type[S]]) -> S:
    if "kind" not in part:
        raise InputError(f"{what}.kind: this key is required; choose from: {', '.join(kinds)}")
    return choose(what, str(part["kind"]), kinds).parse(options(part), what)


def spelt_out(part: Values, settings: Settings) -> Values:
    return {"kind": part["kind"]} | settings.model_dump(mode="json", exclude_none=True)
