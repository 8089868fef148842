"""Finding a gait that works on a robot that is not as modelled, in few trials."""

from evorobo.recovery.method import Findings, Method
from evorobo.recovery.model import Model
from evorobo.recovery.trials import Measurement, Trial, Trials

__all__ = ["Findings", "Measurement", "Method", "Model", "Trial", "Trials"]
