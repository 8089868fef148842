"""The engine that confirms results and plays the real robot: PyBullet, or where that is missing, a stand-in."""

import logging
import multiprocessing
from functools import cache
from typing import Any

from evorobo.physics.bullet.client import HAS_PYBULLET, TO_GET_PYBULLET
from evorobo.physics.bullet.engine import BulletEngine
from evorobo.physics.engine import Engine
from evorobo.physics.lanes.engine import LaneEngine


class FineLaneEngine(LaneEngine):
    """It shows up what a coarse step let a gait get away with, but no fault that is the lane engine's own."""

    usual_rate = 1200
    name = title = f"lanes at {usual_rate} Hz"
    tag = "fine_lanes"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        _tell_once()
        super().__init__(*arguments, **options)


@cache
def _tell_once() -> None:
    if not multiprocessing.current_process().name.startswith("Loky"):
        logging.getLogger("evorobo").warning(
            "No PyBullet, so %s stand in for it. %s", FineLaneEngine.name, TO_GET_PYBULLET
        )


Reference: type[Engine] = BulletEngine if HAS_PYBULLET else FineLaneEngine
