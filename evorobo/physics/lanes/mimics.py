"""Holds each mimic joint to its leader, by the torque between them that gears would give.

A pull p puts p on the follower and -multiplier * p on the leader: the joint torques p G. The inward pass has factored
the mass matrix M, so carrying G down to the torso gives each joint's share u and a wrench w. With the torso's load
(I, f), the pair's relative acceleration is `sum(u * effort / pivot) + w . I^-1 f`, and a unit pull adds
`G M^-1 G = sum(u * u / pivot) + w . I^-1 w`. Couplings are solved in turn (Gauss-Seidel), from the last step's pulls.
"""

from evorobo.physics.lanes.data import SLIDES, Block, Body, Integers, Link, Load, Tree, has
from evorobo.physics.lanes.joints import PUSH_BACK
from evorobo.physics.lanes.spatial import Wrench
from evorobo.simd import Lanes, Vec3, inline, traced

SWEEPS = 2


@traced
def _clear(link: Link) -> None:
    link.share = Lanes.of(0.0)


@traced
def _begin(body: Body) -> None:
    body.felt = Wrench(Vec3())
    body.mobility = body.miss = Lanes.of(0.0)


def _hand_down(link: Link, body: Body, share: Lanes, carried: Wrench) -> None:
    link.share += share
    body.carried = carried + link.line * (share / link.pivot)


@traced
def _turn(link: Link, body: Body, torque: Lanes) -> None:
    _hand_down(link, body, torque, Wrench(Vec3()))


def _pass(link: Link, body: Body, slides: bool) -> None:
    _hand_down(link, body, -body.carried.dot(link.axis(slides)), body.carried)


_pass_hinge, _pass_slider = traced(_pass, slides=False), traced(_pass, slides=True)


@traced
def _land(body: Body) -> None:
    body.felt += body.carried


@inline
def _carry(tree: Tree, block: Block, i: int) -> None:
    """From a joint that has been turned, down to the torso."""
    i = tree.parent[i]
    while i:
        if has(tree.traits, i, SLIDES):
            _pass_slider(block.links[i], block.body[0])
        else:
            _pass_hinge(block.links[i], block.body[0])
        i = tree.parent[i]
    _land(block.body[0])


@traced
def _turn_leader(leader: Link, follower: Link, body: Body) -> None:
    _hand_down(leader, body, -follower.multiplier, Wrench(Vec3()))


@traced
def _add(link: Link, body: Body) -> None:
    gives = link.share / link.pivot
    body.mobility += gives * link.share
    body.miss += gives * link.effort


@traced
def _recall(follower: Link, body: Body) -> None:
    body.miss = follower.pull


@traced
def _correct(follower: Link, leader: Link, body: Body, torso: Load) -> None:
    """Leaves in `miss` the pull to add, so that the pair's speeds match after the step, and its error shrinks."""
    sway = torso.inertia.solve(body.felt)
    error = follower.angle - follower.multiplier * leader.angle - follower.shift
    wanted = (follower.multiplier * leader.speed - follower.speed - PUSH_BACK * body.rate * error) * body.rate
    more = (wanted - body.miss - torso.wrench.dot(sway)) / (body.mobility + body.felt.dot(sway))
    more = (follower.is_coupled > 0.0).select(more)
    follower.pull += more
    body.miss = more


@traced
def _pull_joint(link: Link, body: Body) -> None:
    link.effort += body.miss * link.share


@traced
def _pull_torso(torso: Load, body: Body) -> None:
    torso.wrench += body.felt * body.miss


@inline
def couple(tree: Tree, mimics: Integers | None, block: Block, torso: Load) -> None:
    """Adds the pulls to the efforts and to the torso's load, between the inward and the outward pass."""
    if mimics is None:
        return
    body, links = block.body[0], block.links
    for sweep in range(1 + SWEEPS):
        for n in range(len(mimics)):
            follower, leader = links[mimics[n, 0]], links[mimics[n, 1]]
            _begin(body)
            for i in range(1, len(links)):
                _clear(links[i])
            _turn(follower, body, 1.0)
            _carry(tree, block, mimics[n, 0])
            _turn_leader(leader, follower, body)
            _carry(tree, block, mimics[n, 1])
            if sweep:
                for i in range(1, len(links)):
                    _add(links[i], body)
                _correct(follower, leader, body, torso)
            else:
                _recall(follower, body)
            for i in range(1, len(links)):
                _pull_joint(links[i], body)
            _pull_torso(torso, body)
