"""The one place that imports PyBullet."""

import os
import weakref
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from evorobo.errors import InputError

TO_GET_PYBULLET = "To get it: conda install -c conda-forge pybullet, or with a C++ compiler, pip install pybullet"


def has_pybullet() -> bool:
    return find_spec("pybullet") is not None


def require_pybullet() -> None:
    if not has_pybullet():
        raise InputError(f"this needs PyBullet, which is not installed. {TO_GET_PYBULLET}")


@cache
def _pybullet() -> Any:
    require_pybullet()
    # Importing it prints its build date from C, which only a redirected descriptor can hide.
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as sink:
            os.dup2(sink.fileno(), 2)
            import pybullet
    finally:
        os.dup2(saved, 2)
        os.close(saved)
    return pybullet


def _disconnect(client: int) -> None:
    with suppress(_pybullet().error):  # Closing a window has already done so.
        _pybullet().disconnect(client)


class Client:
    """PyBullet's functions and constants, bound to a simulation of its own."""

    def __init__(self, window: bool = False) -> None:
        self._id = _pybullet().connect(_pybullet().GUI if window else _pybullet().DIRECT)
        weakref.finalize(self, _disconnect, self._id)

    def __getattr__(self, name: str) -> Any:
        value = getattr(_pybullet(), name)
        setattr(self, name, partial(value, physicsClientId=self._id) if callable(value) else value)
        return getattr(self, name)
