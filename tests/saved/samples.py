"""Save a sample of every class, fitted on synthetic data, with the lists that it gives.

python tests/saved/samples.py FOLDER, with the release in question on PYTHONPATH
"""

import sys
import warnings
from pathlib import Path

import pandas as pd

import itemfair
from itemfair import EASE, Balanced, ItemWeightedPCA, KLMat, Reranker, VanillaPCA
from itemfair.methods.random import Random
from itemfair.methods.vanilla_mf import CosineMF
from itemfair.testing import DATA, LONG, WIDE

SELLERS = {item: f"seller {at % 4}" for at, item in enumerate(WIDE.columns)}
RULES = {
    "groups": SELLERS | {"new": "seller 0"},
    "max_per_group": 2,
    "limits": [{"item": "new", "at_least": 4}, {"group": "seller 1", "at_most": "20%"}],
    "exclude": [WIDE.columns[2]],
}


def candidates():
    """Return each user's items with fixed scores, which no later change to a model can move."""
    pairs = pd.MultiIndex.from_product([WIDE.index, WIDE.columns], names=["user", "item"])
    scores = [(at * 37 % 101 + 1) / (3 + at % WIDE.shape[1]) for at in range(len(pairs))]
    return pairs.to_frame(index=False).assign(score=scores)


def fitted():
    small = {"n": 5, "depth": 15}
    on_text_ids = {
        "vanilla": VanillaPCA(4),
        "vanilla_default": VanillaPCA(),
        "column_normalized": itemfair.ColumnNormalizedPCA(4),
        "item_weighted": ItemWeightedPCA(4, weights=LONG.groupby("item").size() ** -0.3),
        "scaled_pca": itemfair.ScaledPCA(),
        "most_popular": itemfair.MostPopular(),
        "random": Random(),
        "ease": EASE(5),
        "als": itemfair.ImplicitALS(4, regularization=1, epochs=3),
        "gfcf": itemfair.GFCF(4),
        "chebycf": itemfair.ChebyCF(4),
        "vanilla_mf": CosineMF(4, epochs=5),
        "klmat": KLMat(4, beta=1, epochs=5),
        "exposure_kl": itemfair.ExposureKL(4, epochs=5),
        "balanced_budget": Balanced(max_loss=0.1, **small),
        "balanced_strength": Balanced(VanillaPCA(4), strength=0.3, **small),
        "balanced_groups": Balanced(EASE(5), strength=0.5, groups=SELLERS, **small),
        "balanced_all_3": Balanced(EASE(5), strength=0.3, scale="all", power=3, **small),
        "balanced_rules": Balanced(EASE(5), strength=1, objective="takers", **RULES, **small),
        "balanced_none_2": Balanced(
            KLMat(4, epochs=5), strength=0.3, scale="none", power=2, **small
        ),
    }
    numbered = {item: item % 3 for item in range(20)}  # the last five have no group
    return {name: model.fit(LONG) for name, model in on_text_ids.items()} | {
        "ease_few_users": EASE(5).fit(WIDE[:15]),
        "balanced_numbers": Balanced(EASE(5), 0.1, groups=numbered, **small).fit(DATA),
        "reranker_kl": Reranker(5, 0.3).fit(candidates()),
        "reranker_rules": Reranker(5, objective="takers", **RULES).fit(candidates(), train=LONG),
    }


def lists_of(model):
    """Ask for lists in each way, and name the way in the column `asked`."""
    if isinstance(model, Reranker):
        some = candidates()[: 6 * WIDE.shape[1]]
        served = {"alone": model.transform(some), "history": model.transform(some, LONG)}
        found = [lists.assign(asked=name) for name, lists in served.items()]
        return pd.concat(found, ignore_index=True).astype({"user": str, "item": str})
    some, rows = model.user_ids_[::8], model.interactions_.to_frame()
    new = rows[rows.user.isin(some)][::2]
    requests = {
        "all": {"n": 5},
        "longer": {"users": some, "n": 7},
        "shorter": {"users": some, "n": 2},
        "items": {"users": some, "n": 5, "items": model.item_ids_[::2]},
        "keep_seen": {"users": some, "n": 5, "keep_seen": True},
        "unknown": {"users": [999], "n": 5, "unknown": "popular"},
        "new": {"X": new.assign(user=new.user.map("new {}".format)), "n": 5},
    }
    if isinstance(getattr(model, "estimator_", model), CosineMF):
        del requests["new"]
    if not isinstance(model, Balanced):  # which keeps its fitted users' lists
        requests["all"]["users"] = some
    found = [model.recommend(**each).assign(asked=name) for name, each in requests.items()]
    return pd.concat(found, ignore_index=True).astype({"user": str, "item": str})


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    folder, tables = Path(sys.argv[1]), []
    for name, model in fitted().items():
        model.save(folder / f"{name}.npz")
        tables.append(lists_of(model).assign(model=name))
    pd.concat(tables).to_csv(folder / "lists.csv", index=False, float_format="%.6g")
