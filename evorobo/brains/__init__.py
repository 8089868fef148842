"""Brains: time and sensors in, joint targets out."""

from evorobo.brains.base import CONTROL_RATE, THINK_SIGNATURE, Brain, Floats, Think
from evorobo.brains.gait import PeriodicGait, tripod

__all__ = ["CONTROL_RATE", "THINK_SIGNATURE", "Brain", "Floats", "PeriodicGait", "Think", "tripod"]
