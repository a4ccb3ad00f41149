"""A synthetic log whose best sellers change every week."""

import numpy as np
import pandas as pd

START = pd.Timestamp("2024-01-01")


def orders(seed=0, users=400, weeks=20, each_week=12, draws=1200):
    """Some items come out each week, and their appeal then halves from week to week."""
    rng = np.random.default_rng(seed)
    born = np.arange(weeks * each_week) // each_week
    appeal, parts = rng.lognormal(0, 0.7, len(born)), []
    for week in range(weeks):
        odds = appeal * (born <= week) * (0.5 ** (week - born) + 0.003)
        days = pd.to_timedelta(7 * 86_400 * week + rng.integers(7 * 86_400, size=draws), "s")
        items = rng.choice(len(born), draws, p=odds / odds.sum())
        columns = {"user": rng.integers(users, size=draws), "item": items, "time": START + days}
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def day(number):
    return START + pd.Timedelta(days=number)
