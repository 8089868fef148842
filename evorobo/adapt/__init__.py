"""Finding a gait that works on a damaged robot, in few trials."""

from evorobo.adapt.trial_and_error import Trial, TrialAndError

__all__ = ["Trial", "TrialAndError"]
