"""What the experiment files that release 0.1.0 stored must say today, to mean the same."""

from typing import Any

RATES = {"lanes": 180, "bullet": 240}


def upgraded(values: dict[str, Any]) -> dict[str, Any]:
    if values.get("kind") == "survey" and "run" in values:  # The table was ignored.
        values = {key: value for key, value in values.items() if key != "repertoire"}
    if values.get("kind") == "comparison" and isinstance(variants := values.get("variants"), dict):
        # Each variant repeated the study's seed.
        values = values | {"variants": {n: v | {"seed": 0} if isinstance(v, dict) else v for n, v in variants.items()}}
    return _with_rates(values)


def _with_rates(values: dict[str, Any]) -> dict[str, Any]:
    """A repertoire had no choice of step."""
    values = {key: _with_rates(value) if isinstance(value, dict) else value for key, value in values.items()}
    is_fitted = values.get("kind") == "repertoire" and "batch_size" in values
    return {"rate": RATES.get(str(values.get("engine")))} | values if is_fitted else values
