"""What each earlier format stored, brought to the present one a step at a time.

A step works on stored values alone, by their stored names. It calls no code of the classes, so
those can change without changing what an old file means.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from itemfair import registry

Values = dict[str, Any]  # arguments or fitted attributes, by name


class Stored(NamedTuple):
    """An estimator as some format holds it. Unfitted, its `state` is empty."""

    version: int
    kind: type[Any]
    params: Values
    state: Values

    def is_a(self, key: str) -> bool:
        return any(vars(base).get("key") == key for base in self.kind.__mro__)


def migrated(stored: Stored, version: int) -> Stored:
    """Take each step up to a version. A format that changed nothing for old files has none."""
    for start in range(stored.version, version):
        stored = _STEPS[start](stored) if start in _STEPS else stored
    return stored._replace(version=version)


def _from_1(old: Stored) -> Stored:
    if old.is_a("balanced"):
        return _balanced_from_1(old)
    params: Values = {}
    state: Values = {"ties_by_id_": True}  # each tie goes to the earlier item, until the next fit
    if "components_" in old.state:  # a PCA made its lists from these
        state["list_components_"] = None
    if old.is_a("vanilla_mf"):  # it learnt the values as they were
        params["outliers"], state["logged_"] = "warn", False
    return old._replace(params=params | old.params, state=old.state and state | old.state)


def _balanced_from_1(old: Stored) -> Stored:
    """It had the objective kl, and kept its prices itself, where it now has a `Reranker`."""
    pairs, state = old.params["groups"], old.state  # a name in a list is never split at its commas
    groups = (
        None if pairs is None else {item: [name] if "," in name else name for item, name in pairs}
    )
    settings = {"objective": "kl", "groups": groups}
    if not state:
        return old._replace(params=old.params | settings)
    items, n = state["interactions_"].items, state["n_"]
    chosen = {name: state[f"{name}_"] for name in ("strength", "scale", "power")}
    nothing = np.zeros(len(items) + 1)
    fitted = {
        "chosen_": {"objective": "kl", **chosen, "spare_light": False},
        "tariff_": {
            "items": items,
            "boosts": nothing,
            "prices": np.append(state["item_prices_"], 0.0),
            "reach": nothing.astype(np.int8),
            "labels": nothing.astype(np.int32),
            "names": None,
            "excluded": np.empty(0, np.int64),
            "max_per_group": None,
            # With one unit for all users, its prices were in the units of the scores.
            "scaling": {
                "n": n,
                "power": chosen["power"],
                "shift": False,
                "unit": float(chosen["scale"] != "user"),
            },
            "median": 0.0,
            "mask_below": -np.inf,
        },
        "gap_": state["gap_"],
        "validation_loss_": state["validation_loss_"],
        "validation_error_": None,
        "reason_": "",
        "positional_": False,
        "short_lists_": int(np.count_nonzero((state["lists_"] >= 0).sum(axis=1) < n)),
        "costs_": pd.DataFrame(),
        "limits_": pd.DataFrame(),
        "contents_": {},
    }
    reranker = Stored(2, registry.KNOWN["reranker"], {"n": n, **settings, **chosen}, fitted)
    kept = "interactions_", "named_columns", "estimator_", "depth_", "lists_", "scores_"
    state = {name: state[name] for name in kept} | {"reranker_": reranker}
    return old._replace(params=old.params | settings, state=state)


_STEPS: dict[int, Callable[[Stored], Stored]] = {1: _from_1}
