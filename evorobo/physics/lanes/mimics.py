"""Holds each mimic joint to its leader, by the torque between them that gears would give.

A pull p puts p on the follower and -multiplier * p on the leader: the joint torques p G. The inward pass has factored
the mass matrix M, so carrying G down to the torso gives each joint's share u and a wrench w. With the torso's load
(I, f), the pair's relative acceleration is `sum(u * effort / pivot) + w . I^-1 f`, and a unit pull adds
`G M^-1 G = sum(u * u / pivot) + w . I^-1 w`. Couplings are solved in turn (Gauss-Seidel), from the last step's pulls.
"""

from evorobo.physics.lanes.data import Block, Body, Link, Load
from evorobo.physics.lanes.joints import PUSH_BACK
from evorobo.physics.lanes.spatial import Wrench
from evorobo.physics.lanes.tree import SLIDES, Tree
from evorobo.simd import Lanes, Variable, Vec3, Whole, either, span, when

SWEEPS = 2


def _hand_down(link: Link, body: Body, share: Lanes, carried: Wrench) -> None:
    link.share += share
    body.carried = carried + link.line * (share / link.pivot)


def _carry(tree: Tree, block: Block, i: Whole, torque: Lanes) -> None:
    """Turns a joint, and carries that down to the torso. A link comes after its parent."""
    body, above = block.body, Variable(tree.parent[i])
    _hand_down(block.links[i], body, torque, Wrench(Vec3()))
    for n in span(i, 1):
        for _ in when(i - n - 1 < above.value):
            link = block.links[i - n]
            for slides in either(tree.traits[i - n] & SLIDES):
                _hand_down(link, body, -body.carried.dot(link.axis(slides)), body.carried)
            above.value = tree.parent[i - n]
    body.felt += body.carried


def _correct(follower: Link, leader: Link, body: Body, torso: Load) -> None:
    """Leaves in `miss` the pull to add, so that the pair's speeds match after the step, and its error shrinks."""
    sway = torso.inertia.solve(body.felt)
    error = follower.angle - follower.multiplier * leader.angle - follower.shift
    wanted = (follower.multiplier * leader.speed - follower.speed - PUSH_BACK * body.rate * error) * body.rate
    more = (wanted - body.miss - torso.wrench.dot(sway)) / (body.mobility + body.felt.dot(sway))
    body.miss = (follower.is_coupled > 0.0).select(more)
    follower.pull += body.miss


def couple(tree: Tree, block: Block) -> None:
    """Adds the pulls to the efforts and to the torso's load, between the inward and the outward pass."""
    body, links, torso = block.body, block.links, block.loads[0]
    for sweep in span(1 + SWEEPS):
        for n in span(tree.mimics.count // 2):
            follower, leader = tree.mimics[2 * n], tree.mimics[2 * n + 1]
            body.felt = Wrench(Vec3())
            body.mobility = body.miss = Lanes.of(0.0)
            for i in tree.links():
                links[i].share = Lanes.of(0.0)
            _carry(tree, block, follower, Lanes.of(1.0))
            _carry(tree, block, leader, -links[follower].multiplier)
            for corrects in either(sweep):
                if corrects:
                    for link in (links[i] for i in tree.links()):
                        gives = link.share / link.pivot
                        body.mobility += gives * link.share
                        body.miss += gives * link.effort
                    _correct(links[follower], links[leader], body, torso)
                else:
                    body.miss = links[follower].pull
            for link in (links[i] for i in tree.links()):
                link.effort += body.miss * link.share
            torso.wrench += body.felt * body.miss
