"""What an audit does to a file before any method sees it."""

from dataclasses import replace

import numpy as np

from itemfair.arrays import Array, Sparse, popularity
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError


def refuse_lists(data: Interactions, has_ranks: bool) -> None:
    """Stop if the data seems to be a recommender's output. A log that spans some time is none."""
    if data.is_dated:
        return
    lengths, values = np.diff(data.matrix.indptr), data.matrix.data
    longest, items, ignored = lengths.max(), len(data.items), data.notes["ignored"]
    alike = len(lengths) >= 10 and 3 <= longest < items and np.mean(lengths == longest) >= 0.9
    bare = values.max() == 1 and not ignored
    if has_ranks:
        sign = "it has a column of ranks"
    elif alike and (bare or values.max() == longest or (values % 1).any()):  # not play counts
        sign = f"nearly every user has exactly {longest:,} items"
    else:
        return
    raise ItemfairError(
        f"This file looks like recommendation lists: {sign}. To judge lists, use `itemfair "
        "evaluate`. If it does hold what users chose, say so with --not-lists."
    )


def filtered(data: Interactions, min_item_users: int, min_user_items: int) -> Interactions:
    """Keep the positive interactions; then the items, and then the users, that have enough."""
    positive = data.keep(data.matrix.data > 0)
    X = positive.matrix
    if X.nnz == 0:
        raise ItemfairError(
            "No value is above 0, so no interaction is left. Name another column with --value, "
            "or count every row with --value none."
        )
    users, items = passing(X, min_item_users, min_user_items)
    if not users.any():
        raise ItemfairError(
            f"Keeping items with at least {min_item_users} users, and users with at least "
            f"{min_user_items} of those items, leaves nothing. Lower --min-item-users or "
            "--min-user-items."
        )
    kept = _part(positive, users, items)
    notes = {"not_positive": data.matrix.nnz - X.nnz, "filtered": X.nnz - kept.matrix.nnz}
    return replace(kept, notes=data.notes | notes | {"filters": [min_item_users, min_user_items]})


def passing(X: Sparse, min_item_users: int, min_user_items: int) -> tuple[Array, Array]:
    """Mark the users and the items that the filters keep."""
    items = popularity(X) >= min_item_users
    return np.diff(X[:, items].indptr) >= min_user_items, items


def sample_of(data: Interactions, max_interactions: int, rng: np.random.Generator) -> Interactions:
    """Draw whole users until they have this many interactions, and keep only their items."""
    order = rng.permutation(len(data.users))
    lengths = np.diff(data.matrix.indptr)[order]
    users = np.zeros(len(order), dtype=bool)
    users[order] = lengths.cumsum() - lengths < max_interactions
    sample = _part(data, users, np.ones(len(data.items), dtype=bool))
    per_item, per_user = data.notes.get("filters", (1, 1))
    filters = [int(np.ceil(per_item * users.mean())), per_user]  # an item has fewer users here
    return replace(sample, notes=sample.notes | {"filters": filters})


def _part(data: Interactions, users: Array, items: Array) -> Interactions:
    """Keep some users, and those of some items that they chose."""
    return data.select(users, items & (popularity(data.matrix[users]) > 0))
