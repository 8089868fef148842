"""A creature's networks and a run's family tree, laid out for a page."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import to_hex

from evorobo.brains.cpg import Cpg
from evorobo.brains.network import FAN_IN, MAX_WEIGHT, SYNAPSES
from evorobo.brains.tempo import frequency, reaches
from evorobo.encodings.brain import Painter
from evorobo.encodings.cppn import Cppn
from evorobo.encodings.cppn_body import CppnBody
from evorobo.encodings.creature import Built, Genome
from evorobo.report.reel import Data
from evorobo.report.style import link_colours


def networks(genome: Genome, built: Built) -> list[Data]:
    """The brain as it runs, and any CPPN that made it or the body."""
    hertz = f"{float(frequency(built.genes[0])):.2f} Hz"
    parameters = built.brain.decode(built.genes[None])[0, 2:].reshape(len(built.robot.joints), -1)
    drawn = [(_oscillators if isinstance(built.brain, Cpg) else _synapses)(built, parameters, hertz)]
    if isinstance(genome.brain, Painter):
        drawn.append(_cppn("The CPPN that paints those weights", genome.brain.network))
    if isinstance(genome.body, CppnBody):
        drawn.append(_cppn("The CPPN that grows the body", genome.body.network))
    return drawn


def _oscillators(built: Built, parameters: np.ndarray, hertz: str) -> Data:
    robot, waves = built.robot, parameters[:, 0] + 1j * parameters[:, 1]
    swings = np.degrees(np.abs(waves) * reaches(robot))
    nodes: list[Data] = [{"label": "centre", "column": 0}]
    nodes += [
        {"label": f"\u00b1{swing:.0f}\u00b0", "hint": joint.name, "column": len(robot.path(link)) - 1}
        | {"phase": np.angle(wave)}
        for link, (joint, wave, swing) in enumerate(zip(robot.joints, waves, swings, strict=True), 1)
    ]
    tips = [link for link in range(len(robot.links)) if all(other.parent != link for other in robot.links)]
    for link, (node, colour) in enumerate(zip(nodes, link_colours(robot), strict=True)):
        node["colour"] = to_hex(colour)
        node["place"] = np.mean([(n + 0.5) / len(tips) for n, tip in enumerate(tips) if link in robot.path(tip)])
    return {
        "type": "graph",
        "title": f"Its brain: coupled oscillators at {hertz}",
        "note": "One for each joint, in its link's colour. The hand shows its phase, and the label its amplitude.",
        "rows": len(tips),
        "nodes": nodes,
        "edges": [[link.parent, n, None] for n, link in enumerate(robot.links) if n],
    }


def _synapses(built: Built, parameters: np.ndarray, hertz: str) -> Data:
    return {
        "type": "matrix",
        "title": f"Its brain: a recurrent network with a clock at {hertz}",
        "note": "The weights into each joint's two neurons. Blue excites, and orange inhibits.",
        "groups": [["Into the motor neuron", FAN_IN], ["Into the interneuron", len(SYNAPSES) - FAN_IN]],
        "columns": SYNAPSES,
        "rows": list(map(to_hex, link_colours(built.robot)[1:])),
        "weights": parameters.astype(float).round(2),
        "most": MAX_WEIGHT,
    }


def _cppn(title: str, network: Cppn) -> Data:
    columns = dict.fromkeys(network.inputs, 0)
    for name, _ in network.hidden:
        columns[name] = 1 + max((columns[c.source] for c in network.connections if c.target == name), default=0)
    columns |= dict.fromkeys(network.outputs, 1 + max(columns.values()))
    labels, nodes = dict(network.hidden), []
    for name, column in columns.items():
        beside = [other for other in columns if columns[other] == column]
        place = (beside.index(name) + 0.5) / len(beside)
        nodes.append({"label": labels.get(name, name), "column": column, "place": place})
    edges = [[network.nodes.index(c.source), network.nodes.index(c.target), c.weight] for c in network.connections]
    note = "Inputs are on the left. A solid blue line is a positive weight, and a dashed orange one a negative."
    rows = max(Counter(columns.values()).values())
    return {"type": "graph", "title": title, "note": note, "rows": rows, "nodes": nodes, "edges": edges}


def family_tree(parents: Mapping[int, int | None], tips: Sequence[int]) -> dict[int, float]:
    """The row of each of these creatures and of all their ancestors, so that no two lines cross."""
    lines = []
    for tip in tips:
        line = [tip]
        while (parent := parents[line[-1]]) is not None and parent < line[-1]:
            line.append(parent)
        lines.append(line[::-1])
    ancestors = {number for line in lines for number in line[:-1]}
    rows: dict[int, list[int]] = {}
    for row, line in enumerate(sorted(line for line in lines if line[-1] not in ancestors)):
        for number in line:
            rows.setdefault(number, []).append(row)
    return {number: (each[0] + each[-1]) / 2 for number, each in sorted(rows.items())}
