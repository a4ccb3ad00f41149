"""The two mechanisms of unfairness on a user's own data, and which method to advise."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from itemfair.arrays import Sparse, popularity, with_values
from itemfair.errors import ItemfairError
from itemfair.evaluation.choosing import first_of_the_best
from itemfair.evaluation.groups import GROUPS, popularity_groups
from itemfair.evaluation.splits import split_users
from itemfair.interactions import Interactions
from itemfair.metrics.auc import item_auc
from itemfair.metrics.reconstruction import diagonals, item_errors
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca

_COMPARED = ("vanilla", "item_weighted")
_NEVER_ADVISED = ("most_popular", "random", "ease")  # baselines, with no estimator to fit
_ENOUGH_FANS = 5


def filtered(data: Interactions, min_item_users: int, min_user_items: int) -> Interactions:
    """Keep the positive interactions; then the items, and then the users, that have enough."""
    positive = data.keep(data.matrix.data > 0)
    X, times = positive.matrix, positive.times
    if X.nnz == 0:
        raise ItemfairError(
            "No value is above 0, so no interaction is left. Name another column with --value, "
            "or count every row with --value none."
        )
    items = popularity(X) >= min_item_users
    users = np.diff(X[:, items].indptr) >= min_user_items
    items &= popularity(X[users]) > 0
    if not items.any():
        raise ItemfairError(
            f"Keeping items with at least {min_item_users} users, and users with at least "
            f"{min_user_items} of those items, leaves nothing. Lower --min-item-users or "
            "--min-user-items."
        )
    kept = X[users][:, items]
    notes = {"not_positive": data.matrix.nnz - X.nnz, "filtered": X.nnz - kept.nnz}
    return replace(
        data,
        matrix=kept,
        users=data.users[users],
        items=data.items[items],
        notes=data.notes | notes,
        times=None if times is None else with_values(X, times)[users][:, items].data,
    )


def mechanisms(X: Sparse, ranks: tuple[int, int]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return error and diagonal by group up to the larger rank, and by item at the smaller.

    The group `top` is the most popular hundredth of the items, in which components specialise.
    """
    rank, last = ranks
    counts, groups = popularity(X), popularity_groups(X)
    members = {name: groups == name for name in GROUPS}
    members["top"] = counts >= np.sort(counts)[-max(1, len(counts) // 100)]
    curves, items = [], {"users": counts, "group": groups}
    for method in _COMPARED:
        components = fit_pca(objective(X, method), [last]).components
        error, diagonal = item_errors(X, components), diagonals(components)
        items |= {f"error_{method}": error[rank], f"diagonal_{method}": diagonal[rank]}
        curves += [
            pd.DataFrame(
                {
                    "method": method,
                    "group": name,
                    "items": inside.sum(),
                    "users": counts[inside].mean(),
                    "rank": np.arange(last + 1),
                    "error": error[:, inside].mean(axis=1),
                    "diagonal": diagonal[:, inside].mean(axis=1),
                }
            )
            for name, inside in members.items()
            if inside.any()
        ]
    return pd.concat(curves), pd.DataFrame(items)


def held_out_auc(X: Sparse, rank: int, max_users: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return each item's AUC among held-out users, and how many of them chose it."""
    train, test = split_users(X, max(0.7, 1 - max_users / X.shape[0]), rng)
    columns = {"held_out_users": popularity(test)}
    for method in _COMPARED:
        components = fit_pca(objective(train, method), [rank]).components
        columns[f"auc_{method}"] = item_auc(test, components)[0]
    return pd.DataFrame(columns)


def worst_served(items: pd.DataFrame, count: int = 15) -> pd.DataFrame:
    """Return the items with the lowest AUC under vanilla PCA, of those with enough evidence."""
    judged = items.dropna(subset="auc_vanilla")
    enough = judged.held_out_users >= min(_ENOUGH_FANS, judged.held_out_users.max())
    return judged[enough].sort_values("auc_vanilla", kind="stable").head(count)


def answers(low: pd.Series, top: pd.Series) -> tuple[str, str]:
    """From two groups' means, say whether unpopular items are left out, and popular ones copied."""
    if top.users < 3 * low.users:
        return ("Cannot tell: the items are about equally popular",) * 2
    left_out = "Yes" if low.error - top.error > 0.1 else "Not markedly"
    if top.diagonal <= max(0.1, 2 * low.diagonal):
        return left_out, "Not markedly"
    return left_out, "Yes" if top.diagonal > 0.5 else "In part"


@dataclass(frozen=True)
class Advice:
    """The test row of the method that led on validation, and whether it beat most popular."""

    row: pd.Series
    beats_baseline: bool


def advise(metrics: pd.DataFrame) -> Advice:
    tried = metrics[(metrics.role == "tried") & ~metrics.method.isin(_NEVER_ADVISED)]
    leader = tried.method.iloc[first_of_the_best(tried.ndcg)]
    row = metrics[(metrics.role == "chosen") & (metrics.method == leader)].iloc[0]
    return Advice(row, bool(row.over_most_popular_low > 0))
