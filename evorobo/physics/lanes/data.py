"""The lane engine's data. A block is WIDTH robots that share a tree; every other value may differ by lane."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evorobo.brains import Floats
from evorobo.physics.lanes.spatial import Inertia, Motion, Wrench
from evorobo.simd import Lanes, Mat3, Quaternion, Row, Rows, Vec3, inline

Integers = NDArray[np.uint32]  # Unsigned, so that Numba does not test for negative indices.
FLAT, STEPS, ROUGH, WATER = range(4)
SKEW = 3
SLIDES, RESISTS = 1, 2  # Bits. A joint resists if it has friction or a spring.


class Body(Row):
    """The robot as a whole, and its world."""

    dt: Lanes
    rate: Lanes
    gravity: Vec3
    friction: Lanes
    stiffness: Lanes  # Of each contact, in N/m.
    damping: Lanes
    slip_speed: Lanes  # Friction is fully sliding above this.
    weight: Lanes
    margin: Lanes  # Points nearer to the ground than this are watched.
    stance_height: Lanes  # In metres. It is within the margin.
    skin: Lanes  # Legs nearer to each other than this count as touching.
    stairs: Vec3  # Their start, run and rise.
    stair_count: Lanes
    cell: Lanes  # The spacing of rough ground.
    ceiling: Lanes  # No ground is higher than this.

    position: Vec3
    orientation: Quaternion
    energy: Lanes
    overlap: Lanes
    legs_touch: Lanes
    blown_up: Lanes

    # One mimic joint's coupling at a time, as in `mimics.py`.
    carried: Wrench
    felt: Wrench
    mobility: Lanes
    miss: Lanes


class Link(Row):
    """A link and the joint that moves it. The link's own z axis is the joint's axis."""

    offset: Vec3  # The joint's place in the parent's frame.
    phase: Lanes  # If it lies along one of the parent's axes: how far it is turned about that at angle zero,
    sense: Lanes  # and 1 if it points the same way, else -1.
    mass: Lanes
    centre: Vec3
    moment: Lanes  # The inertia tensor is moment * 1 - long long^T + flat flat^T, which is cheap to rotate.
    long_axis: Vec3
    max_torque: Lanes
    max_speed: Lanes
    gain: Lanes
    damping: Lanes
    rotor: Lanes  # Infinite for a locked joint or a lost link.
    lower: Lanes
    upper: Lanes

    target: Lanes
    angle: Lanes
    speed: Lanes
    sine: Lanes
    cosine: Lanes
    rotation: Mat3
    position: Vec3  # From the torso, in world axes, so precision does not fade with distance walked.
    sweep: Vec3  # The linear part of `axis`.
    velocity: Motion
    drift: Motion  # The acceleration, less gravity's, if neither the torso nor any joint accelerated.
    acceleration: Motion  # What the step adds to that.
    torque: Lanes  # The servo's torque at the present speed (after the step: its final torque),
    softening: Lanes  # and how the joint's acceleration takes from it.
    line: Wrench  # What a unit acceleration of the joint takes,
    pivot: Lanes  # the inertia that the joint feels,
    effort: Lanes  # and all the torque on it if its parent did not accelerate.

    # Most steps of most links need none of these, so they stay out of the processor's cache.
    joint_x: Vec3  # The axes of a skew joint, in the parent's frame.
    joint_y: Vec3
    flat_axis: Vec3  # Zero for a rod.
    friction: Lanes
    stiffness: Lanes
    neutral: Lanes
    multiplier: Lanes  # Of a mimic joint,
    shift: Lanes  # with its offset,
    is_coupled: Lanes  # 0 if damage has broken or seized the coupling,
    pull: Lanes  # and the torque that the coupling puts on it.
    share: Lanes  # What any joint feels of a unit pull.
    reach: Lanes  # The most of any of its points, from its origin.
    on_ground: Lanes
    in_stance: Lanes

    def axis(self, slides: bool) -> Motion:
        """The motion that a unit speed of the joint adds."""
        return Motion(Vec3(), self.rotation.z) if slides else Motion(self.rotation.z, self.sweep)


class Load(Row):
    """Links with their contacts, as the joint that carries them feels them."""

    inertia: Inertia
    wrench: Wrench  # What it takes to keep them drifting.

    def add(self, inertia: Inertia, wrench: Wrench) -> None:
        self.wrench += wrench
        self.inertia += inertia


class Point(Row):
    """A ball on a link that can meet the ground."""

    centre: Vec3
    radius: Lanes  # Far below zero on a lost link, which so never reaches the ground.
    rim: Vec3  # As in `surface.Point`.
    reach: Lanes  # How far below its centre the point could get within a tick, by the link's turning alone.

    near: Lanes
    arm: Vec3  # From the torso's origin to the point of contact.
    normal: Vec3
    depth: Lanes
    push: Lanes  # The normal force at the present velocity,
    dashpot: Lanes  # and how a faster rise takes from it.
    load: Lanes  # The normal force in the last step.
    cone: Lanes  # The most that friction may give.
    sliding: Vec3
    speed: Lanes  # Of sliding, in the last step.
    grip: Vec3
    drag: Lanes


class Hull(Row):
    """A shape as a `pairs.Solid`, for overlap between links and for water."""

    centre: Vec3
    axes: Mat3
    core: Vec3
    rim: Lanes
    radius: Lanes  # Far below zero on a lost link.
    reach: Lanes  # The radius of a ball around it,
    girth: Lanes  # and of a capsule along z.
    world_centre: Vec3
    world_axes: Mat3

    half: Vec3
    displaced: Lanes
    drag: Vec3
    turning_drag: Vec3
    mass: Lanes
    moment: Lanes


class Tree(NamedTuple):
    """What all lanes share. Link i has the points from first_point[i] to first_point[i + 1], and so for the others."""

    parent: Integers
    children: Integers
    first_child: Integers
    chain: Integers  # A first child is in its parent's. Any other starts one.
    deepest_first: Integers  # Neighbours in this order seldom wait for each other. The torso is last.
    first_level: Integers  # Where each depth starts in it.
    along: Integers  # Which of its parent's axes a link's joint lies along, or SKEW.
    is_flat: Integers
    # Both are None in a robot of plain hinges. Its kernel is then compiled without the other joints, and is 5% faster.
    traits: Integers | None  # SLIDES and RESISTS.
    mimics: Integers | None  # Rows of two links: a mimic joint's, and its leader's.
    first_point: Integers
    owner: Integers  # Each point's link.
    is_rim: Integers
    first_hull: Integers
    pairs: Integers  # Rows of two hulls, and whether they are on different legs.
    feet: Integers
    heights: Floats
    terrain: int
    substeps: int
    overlap_ticks: int


@inline
def has(traits: Integers | None, link: int, trait: int) -> bool:
    if traits is None:
        return False
    return bool(traits[link] & trait)


class Block(NamedTuple):
    """With a leading axis on each array, it holds many blocks."""

    body: Rows
    links: Rows
    points: Rows
    hulls: Rows


KINDS = Body, Link, Point, Hull


class Scratch(NamedTuple):
    loads: Rows  # One for each chain.
    near: Integers  # The points that are near the ground in any lane, in the order of the inward pass;
    touching: Integers  # those that touch it in this step;
    contacts: Integers  # and how many of them each link has.
