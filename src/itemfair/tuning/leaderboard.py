"""The methods' rows side by side: as a table with paired leads, and laid out for reading."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.errors import ItemfairError
from itemfair.methods.choosing import Point
from itemfair.metrics.intervals import mean_interval
from itemfair.metrics.lists import METRICS
from itemfair.registry import RECENT, TREND, find_plain, title_of
from itemfair.storage import load_arrays
from itemfair.tables import read_table
from itemfair.tuning.task import array_name

BASELINES = ("most_popular", "vanilla")


def combine(tables: Sequence[pd.DataFrame], per_user: Mapping[str, Array]) -> pd.DataFrame:
    """Join the methods' rows; add each chosen one's lead over the baselines, paired by user."""
    table = pd.concat(tables, ignore_index=True)
    settings = [column for column in table if column not in METRICS]
    first = [column for column in ("method", "seed", "split", "role") if column in table]
    table = table.reindex(columns=[*dict.fromkeys([*first, *settings]), *METRICS])
    for baseline in *BASELINES, *[RECENT] * (RECENT in per_user):
        names = [f"over_{baseline}{suffix}" for suffix in ("", "_low", "_high")]
        table[names] = np.nan
        for at, row in table[table.role == "chosen"].iterrows():
            own, base = (array_name(key, row.get("seed", 0)) for key in (row.method, baseline))
            table.loc[at, names] = mean_interval(per_user[own] - per_user[base])
    return table


def gather(dataset: str, rows: Sequence[Path], per_user: Sequence[Path]) -> pd.DataFrame:
    """Combine the files that were written for each method."""
    ndcg = {method: each for file in per_user for method, each in load_arrays(file)[0].items()}
    table = combine(list(map(read_table, rows)), ndcg)
    table.insert(0, "dataset", dataset)
    return table


def read_choice(per_user: Path, repeat: int = 0) -> Point:
    """Return the setting that a split chose, from the file that its job wrote."""
    if (setting := load_arrays(per_user)[1]["chosen"][repeat]) is None:
        raise ItemfairError(f"The data is too large for {per_user.stem}. Choose another method.")
    return setting


def describe_setting(row: Any) -> str:
    """Describe a row's setting, such as "γ -1, rank 64"."""
    parts = [
        f"{setting.symbol or name} {row[name]:{'g' * isinstance(row[name], float)}}"
        for name, setting in find_plain(row["method"]).grid.items()
    ]
    if row["method"].endswith(TREND):
        parts.append(f"half-life {row['trend_half_life']:.0%}")
        parts += [f"power {row['trend_power']:g}"] * (row["method"] != RECENT)
    return ", ".join(parts)


def leaderboard(metrics: pd.DataFrame) -> pd.DataFrame:
    """Lay out one data set's chosen settings for reading, the most accurate first.

    Numbers are means over the splits. Each setting that a split chose is named once.
    """
    chosen = metrics[metrics.role == "chosen"]
    settings = chosen.apply(describe_setting, axis=1).groupby(chosen.method).unique()
    rows = chosen.groupby("method", sort=False, as_index=False).mean(numeric_only=True)
    rows = rows.sort_values("ndcg", ascending=False, kind="stable")
    lead = "{0.over_vanilla:+.3f} ({0.over_vanilla_low:+.3f} to {0.over_vanilla_high:+.3f})"
    return pd.DataFrame(
        {
            "Method": list(map(title_of, rows.method)),
            "Setting": ["; ".join(settings[key]) for key in rows.method],
            **{m.title: rows[key].map(f"{{:{m.form}}}".format) for key, m in METRICS.items()},
            "NDCG less vanilla PCA's (95%)": rows.apply(lead.format, axis=1),
        }
    )
