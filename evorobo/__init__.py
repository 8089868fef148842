"""Evolutionary robotics: bodies, gait repertoires and damage recovery, on a fast engine that PyBullet confirms."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evorobo.errors import InputError

if TYPE_CHECKING:
    from evorobo.jobs.api import (
        check,
        demo,
        evolve,
        export,
        import_repertoire,
        load,
        navigate,
        problem,
        recover,
        repertoire,
        replay,
        rescore,
        resume,
        run,
        simulate,
        solve,
        watch,
        write_report,
    )

__all__ = [
    "InputError",
    "check",
    "demo",
    "evolve",
    "export",
    "import_repertoire",
    "load",
    "navigate",
    "problem",
    "recover",
    "repertoire",
    "replay",
    "rescore",
    "resume",
    "run",
    "simulate",
    "solve",
    "watch",
    "write_report",
]


def __getattr__(name: str) -> Any:
    """The jobs load on first use, so that `evorobo --help` need not wait for Numba."""
    if name not in __all__:
        raise AttributeError(f"module 'evorobo' has no attribute {name!r}")
    return getattr(import_module("evorobo.jobs.api"), name)


def __dir__() -> list[str]:
    return __all__
