"""Finding a gait that works on a robot that is not as modelled, in few trials."""

from evorobo.recovery.model import Findings, Method, Model
from evorobo.recovery.trials import Measurement, Trial, Trials

__all__ = ["Findings", "Measurement", "Method", "Model", "Trial", "Trials"]
