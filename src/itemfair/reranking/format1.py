"""A `Balanced` of format 1, which had the objective kl and kept its prices itself."""

import numpy as np
import pandas as pd

from itemfair.methods.saving import Values
from itemfair.reranking.reranker import Reranker
from itemfair.reranking.scaling import Scaling
from itemfair.reranking.tariff import Tariff


def migrate(params: Values, state: Values) -> tuple[Values, Values]:
    """Return the arguments and the state that give the same lists in the present format."""
    pairs = params["groups"]  # a name in a list is never split at its commas
    groups = (
        None if pairs is None else {item: [name] if "," in name else name for item, name in pairs}
    )
    params = params | {"objective": "kl", "groups": groups}
    if not state:
        return params, state
    items, n = state["interactions_"].items, state["n_"]
    chosen = {name: state[f"{name}_"] for name in ("strength", "scale", "power")}
    reranker = Reranker(n, objective="kl", groups=groups, **chosen)
    reranker.chosen_ = {"objective": "kl", **chosen, "spare_light": False}
    nothing = np.zeros(len(items) + 1)
    reranker.tariff_ = Tariff(
        items=items,
        boosts=nothing,
        prices=np.append(state["item_prices_"], 0.0),
        reach=nothing.astype(np.int8),
        labels=nothing.astype(np.int32),
        names=None,
        excluded=np.empty(0, np.int64),
        max_per_group=None,
        # With one unit for all users, its prices were in the units of the scores.
        scaling=Scaling(n, chosen["power"], unit=float(chosen["scale"] != "user")),
        median=0.0,
        mask_below=-np.inf,
    )
    reranker.tariff_.check()
    reranker.gap_, reranker.validation_loss_ = state["gap_"], state["validation_loss_"]
    reranker.validation_error_, reranker.reason_, reranker.positional_ = None, "", False
    reranker.short_lists_ = int(np.count_nonzero((state["lists_"] >= 0).sum(axis=1) < n))
    reranker.costs_, reranker.limits_ = pd.DataFrame(), pd.DataFrame()
    reranker.contents_ = {}
    kept = "interactions_", "named_columns", "estimator_", "depth_", "lists_", "scores_"
    return params, {name: state[name] for name in kept} | {"reranker_": reranker}
