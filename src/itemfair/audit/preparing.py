"""What an audit does to a file before any method sees it."""

from dataclasses import replace

import numpy as np

from itemfair.arrays import Array, popularity
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.reading.columns import matching


def doubt_of_lists(data: Interactions) -> str | None:
    """Say why the data seems to be a recommender's output, if it does."""
    lengths, values = np.diff(data.matrix.indptr), data.matrix.data
    longest, items = lengths.max(), len(data.items)
    alike = len(lengths) >= 10 and 3 <= longest < items and np.mean(lengths == longest) >= 0.9
    if matching([*data.notes["columns"].values(), *data.notes["ignored"]], "rank"):
        sign = "it has a column of ranks"
    elif alike and (values.max() in (1, longest) or (values % 1).any()):  # not play counts
        sign = f"nearly every user has exactly {longest:,} items"
    else:
        return None
    return (
        f"This file looks like recommendation lists: {sign}. An audit needs what users chose. "
        "To judge lists, use `itemfair evaluate`."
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
    items = popularity(X) >= min_item_users
    users = np.diff(X[:, items].indptr) >= min_user_items
    if not users.any():
        raise ItemfairError(
            f"Keeping items with at least {min_item_users} users, and users with at least "
            f"{min_user_items} of those items, leaves nothing. Lower --min-item-users or "
            "--min-user-items."
        )
    kept = _part(positive, users, items)
    notes = {"not_positive": data.matrix.nnz - X.nnz, "filtered": X.nnz - kept.matrix.nnz}
    return replace(kept, notes=data.notes | notes)


def sample_of(data: Interactions, max_interactions: int, rng: np.random.Generator) -> Interactions:
    """Draw whole users until they have this many interactions, and keep only their items."""
    order = rng.permutation(len(data.users))
    lengths = np.diff(data.matrix.indptr)[order]
    users = np.zeros(len(order), dtype=bool)
    users[order] = lengths.cumsum() - lengths < max_interactions
    return _part(data, users, np.ones(len(data.items), dtype=bool))


def _part(data: Interactions, users: Array, items: Array) -> Interactions:
    """Keep some users, and those of some items that they chose."""
    return data.select(users, items & (popularity(data.matrix[users]) > 0))
