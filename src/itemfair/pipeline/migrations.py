"""The keys of earlier releases' configs, as they are spelt today."""

from typing import Any

_SWEEPS = {"strengths": "kl", "exponents": "discount", "alphas": "fairrec", "places": "filler"}


def migrate(config: dict[str, Any]) -> None:
    """Move a frontier's sweeps to its `values`. What is not a mapping is left to the schema."""
    for section in config["comparison"], config["benchmark"]:
        frontier = section.get("frontier") if isinstance(section, dict) else None
        if not (isinstance(frontier, dict) and isinstance(frontier["values"], dict)):
            continue
        swept = frontier["rerankers"]
        for key, way in _SWEEPS.items():
            if key in frontier:
                values = frontier.pop(key)
                if not isinstance(swept, list) or way in swept or "all" in swept:
                    frontier["values"][way] = values
