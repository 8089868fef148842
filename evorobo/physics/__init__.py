"""Two engines behind one interface: `lanes` for speed, and PyBullet as the reference."""

from evorobo.physics.bullet.engine import BulletEngine
from evorobo.physics.engine import STEP_RATE, Engine, Episode
from evorobo.physics.lanes.engine import LaneEngine
from evorobo.physics.rollout import Rollout

ENGINES: dict[str, type[Engine]] = {engine.name: engine for engine in (LaneEngine, BulletEngine)}

__all__ = ["ENGINES", "STEP_RATE", "BulletEngine", "Engine", "Episode", "LaneEngine", "Rollout"]
