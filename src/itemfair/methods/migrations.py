"""What each earlier format stored, brought to the present one a step at a time.

A step works on stored values alone, by their stored names. It calls no code of the classes, so
those can change without changing what an old file means.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from itemfair import registry
from itemfair.data.ids import positions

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


def _from_2(old: Stored) -> Stored:
    if not (old.is_a("balanced") or old.is_a("reranker")):
        return old
    params = dict(old.params)
    # Of a strength and a budget, each class passed over one.
    if old.is_a("balanced") and params.get("strength") is not None:
        params["max_loss"] = None
    elif params.get("max_loss") is not None:
        params |= {"strength": None, "scale": None, "power": 1}
    rows = [] if params.get("limits") is None else pd.DataFrame(params["limits"]).to_dict("records")
    state = dict(old.state)
    if state and old.is_a("reranker"):
        state |= {"tariff_": _paced(state["tariff_"], state["limits_"], rows), "unknown_ids_": []}
        limits = state["limits_"].reindex(columns=["of", "name", "rule"])
        if floored := limits.name[(limits.of == "item") & (limits.rule == "at_least")].tolist():
            params["catalogue"] = floored  # a floor used to add its item
    elif state:  # its re-ranker has not been built yet, and did not know the number of users
        inner = _from_2(state["reranker_"])._replace(version=3)
        if pace := inner.state["tariff_"]["pace"]:
            pace["users"] = len(state["lists_"])
        state["reranker_"], params["catalogue"] = inner, inner.params.get("catalogue")
    return old._replace(params=params, state=state)


def _paced(tariff: Values, limits: pd.DataFrame, given: list[Values]) -> Values:
    """Limits had fixed prices inside the items' own. A floor's is taken out, so it can rise."""
    if not len(limits):
        return tariff | {"pace": None}
    of_group, is_floor = (limits.of == "group").to_numpy(), (limits.rule == "at_least").to_numpy()
    prices, first = tariff["prices"].copy(), np.zeros(len(limits))
    places, shares = np.zeros(len(limits), np.int64), np.zeros(len(limits))
    cells = [
        str(row[rule]).strip()
        for of in limits.of.unique()
        for row in given
        for rule in ("at_least", "at_most")
        if _is_filled(row.get(of)) and _is_filled(row.get(rule))
    ]
    for at, (name, cell) in enumerate(zip(limits.name, cells, strict=False)):
        places[at] = positions(pd.Index([name]), tariff["names" if of_group[at] else "items"])[0]
        shares[at] = float(cell[:-1].replace(",", ".")) / 100 if cell.endswith("%") else 0
    for at in sorted(np.flatnonzero(is_floor).tolist(), key=lambda at: not of_group[at]):
        own = np.flatnonzero(tariff["labels"][:-1] == places[at]) if of_group[at] else [places[at]]
        first[at] = min(prices[own].max(initial=-np.inf), 0) if len(own) else 0
        prices[own] -= first[at]
    pace = {
        **{"positions": places, "of_group": of_group, "is_floor": is_floor, "shares": shares},
        **{"limits": limits["limit"].to_numpy(float), "users": 0, "first_prices": first},
        "counts": (first.copy(), 0 * first, 0 * first, np.zeros(1, np.int64)),
    }
    return tariff | {"prices": prices, "pace": pace}


def _is_filled(cell: Any) -> bool:
    return str(cell) not in ("", "None", "<NA>", "NaN", "nan", "NULL", "N/A", "#N/A")


_STEPS: dict[int, Callable[[Stored], Stored]] = {1: _from_1, 2: _from_2}
