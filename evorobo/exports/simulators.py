"""What makes an exported model move in another simulator: its commands, and a script that plays them."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from evorobo.brains import CONTROL_RATE, Brain
from evorobo.exports.models import flattened
from evorobo.exports.recording import Recording, commands_csv, record
from evorobo.physics import BulletEngine, Episode, reference_engine
from evorobo.physics.bullet.scene import MANY_ITERATIONS
from evorobo.physics.engine import SETTLE_SECONDS
from evorobo.physics.pairs import colliding_links
from evorobo.physics.surface import starting_height
from evorobo.robot import Array, Robot, World
from evorobo.robot.formats.mjcf_writer import driven_joints
from evorobo.store.folder import Files

SIMULATORS = {"urdf": "pybullet", "mjcf": "mujoco"}


def playback_files(format: str, robot: Robot, world: World, brain: Brain, genes: Array, episode: Episode) -> Files:
    """The commands are recorded in the confirming engine. They play open-loop, whatever the brain sensed there."""
    engine = reference_engine()(robot, world)
    iterations = engine.scene(0).iterations if isinstance(engine, BulletEngine) else MANY_ITERATIONS
    recording = record(engine, brain, genes, episode)
    driven = driven_joints(robot)
    columns, simulator = [robot.joints[j].name for j in driven], SIMULATORS[format]
    setup = {"confirmed": _confirmed(recording, world), "columns": columns} | _setup(robot, flattened(world))
    setup["pybullet_iterations"] = iterations
    return {
        "robot.angles.csv": commands_csv(columns, recording.commands[:, driven]),
        "robot.play.json": json.dumps(setup, indent=1).encode(),
        f"robot.{simulator}.py": Path(__file__).with_name(f"play_{simulator}.py").read_bytes(),
    }


def _confirmed(recording: Recording, world: World) -> dict[str, object]:
    path = recording.rollout.position[0, :, :2]
    return {
        "confirmed_m_s": float(np.linalg.norm(path[-1] - path[0])) / recording.rollout.seconds,
        "confirmed_by": reference_engine().name,
        "confirmed_on": world.terrain.kind,
    }


def _setup(robot: Robot, world: World) -> dict[str, object]:
    """What a script needs, and a URDF cannot say."""
    links = [link for link in robot.links if not link.lost]
    others: dict[str, list[str]] = {link.name: [] for link in links}
    for a, b in ((robot.links[a], robot.links[b]) for a, b in colliding_links(robot)):
        if not (a.lost or b.lost):
            others[a.name].append(b.name)
            others[b.name].append(a.name)
    joints = {
        joint.name: asdict(joint.servo)
        | {"rest": joint.rest, "damping": joint.damping, "friction": joint.friction}
        | joint.spring._asdict()
        for link in links
        if (joint := link.joint)
    }
    return {
        "commands_per_second": CONTROL_RATE,
        "pybullet_steps_per_second": BulletEngine.usual_rate,
        "settle_seconds": SETTLE_SECONDS,
        "gravity": world.gravity_vector.tolist(),
        "friction": world.friction,
        "height": starting_height(robot, world),
        "torso": links[0].name,
        "joints": joints,
        "mimics": {name: joint.mimic for joint in robot.joints if joint.mimic and (name := joint.name) in joints},
        "collides_with": others,
    }
