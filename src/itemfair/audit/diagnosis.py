"""The PCA paper's two mechanisms of unfairness, and its Item AUC, on a user's own data."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, popularity
from itemfair.data.popularity import GROUPS, popularity_groups
from itemfair.data.splits import split_users
from itemfair.metrics.auc import item_auc
from itemfair.metrics.reconstruction import diagonals, item_errors
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca

COMPARED = ("vanilla", "item_weighted")
COPIED = 0.5  # above this diagonal, an item is predicted mostly from itself
AUC_USERS, CURVE_ITEMS, JUDGED_ITEMS = 5000, 1500, 20_000
_ENOUGH_FANS = 5


class Diagnosis(NamedTuple):
    """Two tables by method, group and rank, and one by item."""

    mechanisms: pd.DataFrame
    auc: pd.DataFrame
    items: pd.DataFrame


def diagnose(X: Sparse, rank: int, last: int, rng: np.random.Generator) -> Diagnosis:
    """Examine binary data up to the last rank, and each of its items at one rank.

    The group `top` is the most popular hundredth of the items, in which components specialise.
    """
    counts, groups = popularity(X), popularity_groups(X)
    members = {name: groups == name for name in GROUPS if name in groups}
    top = counts >= np.sort(counts)[-max(1, len(counts) // 100)]
    train, test = split_users(X, max(0.7, 1 - AUC_USERS / X.shape[0]), rng)
    fitted = X[np.sort(rng.permutation(X.shape[0])[:AUC_USERS])]
    drawn = np.sort(rng.permutation(X.shape[1])[:CURVE_ITEMS])
    judged = np.argsort(-popularity(test), kind="stable")[:JUDGED_ITEMS]
    ranks = np.union1d(np.geomspace(1, last, 12).round().astype(int), [rank])
    among = {"all": np.full(len(drawn), True)} | {k: v[drawn] for k, v in members.items()}

    mechanisms, curves = [], []
    items = {"users": counts, "group": groups, "held_out_users": popularity(test)}
    for method in "vanilla", "column_normalized", "item_weighted":
        components = fit_pca(objective(X, method), [last]).components
        auc = {"fitted": item_auc(fitted, components, ranks, columns=drawn)}
        if method in COMPARED:
            found = {
                "error": item_errors(X, components),
                "diagonal": diagonals(components),
                "recovered": recovered(X, components),
            }
            items |= {f"{name}_{method}": values[rank] for name, values in found.items()}
            mechanisms += [
                pd.DataFrame(
                    {"method": method, "group": name, "items": inside.sum()}
                    | {"users": counts[inside].mean(), "rank": np.arange(last + 1)}
                    | {key: values[:, inside].mean(axis=1) for key, values in found.items()}
                )
                for name, inside in (members | {"top": top}).items()
            ]
            components = fit_pca(objective(train, method), [last]).components
            auc["held_out"] = item_auc(test, components, ranks, columns=drawn)
            auc["held_out"][:, popularity(train)[drawn] == 0] = np.nan  # no method knows these
            each = items[f"auc_{method}"] = np.full(len(counts), np.nan)
            each[judged] = item_auc(test, components, [rank], columns=judged)[0]
        curves += [
            pd.DataFrame({"among": users, "method": method, "group": name, "rank": ranks}).assign(
                auc=own.mean(axis=1), items=own.count(axis=1)
            )
            for users, values in auc.items()
            for name, inside in among.items()
            for own in [pd.DataFrame(values[:, inside])]
        ]
    return Diagnosis(
        pd.concat(mechanisms), pd.concat(curves), pd.DataFrame(items).assign(rank=rank)
    )


def recovered(X: Sparse, components: Array) -> Array:
    """Return each item's mean score among its own users, as (rank + 1) × items, from rank 0.

    The normalised error is 1 − 2·recovered + ‖XP_j‖² / ‖X_j‖², so it also rises with the scores of
    the item's other users.
    """
    gains = components * (X.T @ (X @ components.T)).T / popularity(X)
    return np.vstack([np.zeros(X.shape[1]), gains.cumsum(axis=0)])


def worst_served(items: pd.DataFrame, count: int = 15) -> pd.DataFrame:
    """Return the items with the lowest AUC under vanilla PCA, of those with enough evidence."""
    judged = items.dropna(subset="auc_vanilla")
    enough = judged.held_out_users >= min(_ENOUGH_FANS, judged.held_out_users.max())
    return judged[enough].sort_values("auc_vanilla", kind="stable").head(count)


def answers(low: pd.Series, top: pd.Series, items: pd.DataFrame) -> tuple[str, str]:
    """Say whether unpopular items are left out, and whether popular ones are copied.

    The first goes by two groups' means. The second goes by single items: the diagonals sum to the
    rank, so at a low rank or in a large catalogue no group's mean can be high.
    """
    if top.users < 3 * low.users:
        return ("Cannot tell: the items are about equally popular",) * 2
    left_out = "Yes" if low.error - top.error > 0.1 else "Not markedly"
    highest = items.diagonal_vanilla[items.users >= 3 * low.users].max()
    if highest > COPIED:
        return left_out, "Yes"
    if items.diagonal_vanilla.max() > COPIED:
        return left_out, "No, but some unpopular ones are"
    return left_out, "In part" if highest > max(0.1, 2 * low.diagonal) else "Not markedly"
