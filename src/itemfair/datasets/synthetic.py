"""Seeded, long-tailed synthetic data."""

import numpy as np
import pandas as pd

TASTES = 6


def long_tailed(
    users: int, items: int, draws: int, rng: np.random.Generator, tastes: int = TASTES
) -> pd.DataFrame:
    """Draw ratings with Zipf-like item popularity and log-normal user activity.

    Item j belongs to taste j mod `tastes`. Most of a user's draws come from one taste, and are
    rated higher. A pair that is drawn twice is kept once.
    """
    activity = rng.lognormal(0, 0.6, users)
    appeal = 1 / (np.arange(items) + 10.0)
    user = np.repeat(np.arange(users), rng.multinomial(draws, activity / activity.sum()))
    item = rng.choice(items, draws, p=appeal / appeal.sum())
    own = np.minimum(item - item % tastes + user % tastes, items - 1)
    item = np.where(rng.random(draws) < 0.6, own, item)
    user, item = np.divmod(np.unique(user * items + item), items)
    liking = 2.9 + (user % tastes == item % tastes) + rng.normal(0, 0.9, len(user))
    return pd.DataFrame({"user": user, "item": item, "value": np.clip(liking.round(), 1, 5)})
