"""Tasks turn genomes into fitness and descriptors. Engines report; tasks judge."""

from evorobo.tasks.locomotion import Challenge, Locomotion, usual_challenges
from evorobo.tasks.measures import DESCRIPTORS, Measure, distance, duty, orientation

__all__ = ["DESCRIPTORS", "Challenge", "Locomotion", "Measure", "distance", "duty", "orientation", "usual_challenges"]
