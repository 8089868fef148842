"""Brains: time and sensors in, joint targets out."""

from evorobo.brains.base import CONTROL_RATE, THINK_SIGNATURE, Brain, Floats, Think
from evorobo.brains.cpg import Cpg
from evorobo.brains.gait import PeriodicGait, tripod
from evorobo.brains.network import Network

__all__ = ["CONTROL_RATE", "THINK_SIGNATURE", "Brain", "Cpg", "Floats", "Network", "PeriodicGait", "Think", "tripod"]
