"""Descriptors of a body's shape, each from 0 to 1, after Miras, Haasdijk, Glette and Eiben (2018)."""

from typing import Literal

import numpy as np

from evorobo.encodings.growth import Body

Trait = Literal["size", "joints", "limbs", "limb_length", "branching", "proportion", "coverage", "symmetry"]


def traits(body: Body) -> dict[Trait, float]:
    modules, count = body.modules, len(body.modules)
    centres, extents = np.array([m.centre for m in modules]), np.array([m.extent for m in modules])
    box = (centres + extents).max(axis=0) - (centres - extents).min(axis=0)
    children = np.array([len(module.children) for module in modules])
    return {
        "size": (count - 2) / (body.kit.max_modules - 2),
        "joints": body.hinges / (count - 1),
        "limbs": min(float((children == 0).sum() - 1) / (body.kit.max_modules / 4), 1.0),
        "limb_length": float((children[1:] == 1).mean()),
        "branching": float((children > 1).sum()) / max((count - 1) // 2, 1),
        "proportion": float(box[:2].min() / box[:2].max()),
        "coverage": float(8 * extents.prod(axis=1).sum() / box.prod()),
        "symmetry": max(_symmetry(body, axis) for axis in range(2)),
    }


def _symmetry(body: Body, axis: int) -> float:
    """The share of the modules beside a plane through the core that have a mirror image. With none beside it, 1."""
    places = {(module.is_hinge, *module.centre.round(5)) for module in body.modules if abs(module.centre[axis]) > 1e-6}
    images = {tuple(-value if n == axis + 1 else value for n, value in enumerate(place)) for place in places}
    return len(places & images) / len(places) if places else 1.0
