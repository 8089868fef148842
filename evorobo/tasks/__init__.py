"""Tasks turn genomes into fitness and descriptors. Engines report; tasks judge."""

from evorobo.tasks.locomotion import CHALLENGES, Challenge, Locomotion
from evorobo.tasks.measures import DESCRIPTORS, Measure, distance, duty, orientation

__all__ = ["CHALLENGES", "DESCRIPTORS", "Challenge", "Locomotion", "Measure", "distance", "duty", "orientation"]
