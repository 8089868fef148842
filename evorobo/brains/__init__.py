"""Brains: time and sensors in, joint targets out. A file has one, and `evorobo.registry` lists them."""

from evorobo.brains.base import CONTROL_RATE, Brain, BrainConfig, Built, Floats, Think
from evorobo.brains.cpg import Cpg
from evorobo.brains.gait import PeriodicGait, tripod

__all__ = [
    "CONTROL_RATE",
    "Brain",
    "BrainConfig",
    "Built",
    "Cpg",
    "Floats",
    "PeriodicGait",
    "Think",
    "tripod",
]
