"""Finding a gait that works on a robot that is not as modelled, in few trials."""

from evorobo.adapt.baselines import BayesianOptimisation, Fastest, RandomPicks
from evorobo.adapt.bridges import Randomisation, Transferability
from evorobo.adapt.diagnosis import Diagnosis, SystemIdentification
from evorobo.adapt.model import Findings, Method, Model
from evorobo.adapt.trial_and_error import TrialAndError
from evorobo.adapt.trials import Measurement, Trial, Trials

__all__ = [
    "BayesianOptimisation",
    "Diagnosis",
    "Fastest",
    "Findings",
    "Measurement",
    "Method",
    "Model",
    "RandomPicks",
    "Randomisation",
    "SystemIdentification",
    "Transferability",
    "Trial",
    "TrialAndError",
    "Trials",
]
