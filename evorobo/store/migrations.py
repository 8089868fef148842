"""What was stored in format 1 must say today, to mean the same."""

from typing import Any

from evorobo.brains.cppn import Cppn
from evorobo.brains.painted_network import OUTPUTS, TEMPO_SCALE, USUAL_TEMPO
from evorobo.settings import Settings

PAINTED = "neural-hyperneat"
RATES = {"lanes": 180, "bullet": 240}


def upgraded(values: dict[str, Any]) -> dict[str, Any]:
    if values.get("kind") == "survey" and "run" in values:  # The table was ignored.
        values = {key: value for key, value in values.items() if key != "repertoire"}
    if values.get("kind") == "comparison" and isinstance(variants := values.get("variants"), dict):
        # Each variant repeated the study's seed.
        values = values | {"variants": {n: v | {"seed": 0} if isinstance(v, dict) else v for n, v in variants.items()}}
    return _renewed(values)


def _renewed(values: dict[str, Any]) -> dict[str, Any]:
    """At any depth, as a study holds other experiments."""
    values = {key: _renewed(value) if isinstance(value, dict) else value for key, value in values.items()}
    if values.get("kind") == "evolution" and values.get("brain") == "hyperneat":
        return values | {"brain": PAINTED}
    is_fitted = (
        values.get("kind") in ("repertoire", "import") and "batch_size" in values
    )  # It had no choice of fitness, nor at first of step.
    fitness = {"fitness": "arc" if values.get("descriptor") == "position" else "distance"}
    return {"rate": RATES.get(str(values.get("engine")))} | fitness | values if is_fitted else values


class _Painter(Settings):
    kind: str
    tempo: float
    network: Cppn


def upgraded_brain(values: dict[str, Any], source: object) -> dict[str, Any]:
    """A creature's brain had a `tempo`, and the genes of each joint or else a CPPN."""
    if "tempo" not in values:
        return values
    if "network" not in values:
        return {key: value for key, value in values.items() if key != "tempo"} | {"shared": [values["tempo"]]}
    old = _Painter.parse(values, source)
    network = old.network.model_dump()
    bias = {"source": network["inputs"][0], "target": OUTPUTS[-1], "weight": (old.tempo - USUAL_TEMPO) * TEMPO_SCALE}
    network |= {"outputs": OUTPUTS, "connections": [*network["connections"], bias]}
    return {"kind": PAINTED, "shared": Cppn.parse(network, source).genes}
