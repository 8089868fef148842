"""Tasks turn genomes into fitness and descriptors. Engines report; tasks judge."""

from evorobo.tasks.locomotion import Challenge, Locomotion, usual_challenges
from evorobo.tasks.measures import Measure, distance, duty, orientation

__all__ = ["Challenge", "Locomotion", "Measure", "distance", "duty", "orientation", "usual_challenges"]
