"""The last steps from a model's arrays of lists to the table that `recommend` returns."""

import warnings

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse
from itemfair.errors import ItemfairWarning
from itemfair.solvers.top_n import Scorer, top_n


def popular_first(
    scorer: Scorer, seen: Sparse, n: int, offered: Array | None, popularity: Array
) -> tuple[Array, Array]:
    """Make lists as `top_n` does, but give each tie to the more popular item."""
    order = np.argsort(-popularity, kind="stable")
    allowed = None if offered is None else offered[order]
    lists, scores = top_n(
        lambda block: np.asarray(scorer(block))[:, order], seen[:, order], n, allowed
    )
    return np.where(lists >= 0, order[lists], -1), scores


def warn_of_blind(users: pd.Index, by_popularity: bool) -> None:
    warnings.warn(
        f"The lists of {len(users):,} users, such as {users[:1].tolist()[0]!r}, are "
        f"{'in order of popularity' if by_popularity else 'arbitrary'}: the model has no score for "
        "any item that it may offer them. They may have only returns, or items that it does not "
        "know; or it is a PCA whose rank is so high that it only copies them.",
        ItemfairWarning,
        stacklevel=3,
    )


def as_table(users: pd.Index, items: pd.Index, lists: Array, scores: Array) -> pd.DataFrame:
    rows, places = np.nonzero(lists >= 0)
    return pd.DataFrame(
        {
            "user": users[rows],
            "item": items[lists[rows, places]],
            "score": scores[rows, places],
            "rank": places + 1,
        },
        copy=False,
    )
