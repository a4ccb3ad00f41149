"""Our Figure 1 and splits against the authors' stored output. No result derives from it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Sparse

# Curves are read from pixels, and means were printed to four decimals. The rest must be equal.
_TOLERANCES = {"fig1a": 0.015, "fig1c": 0.015, "fig1b_text": 0.0001}


def compare(
    points: pd.DataFrame,
    errors: pd.DataFrame,
    half_ranks: pd.DataFrame,
    diagonal: pd.DataFrame,
    tests: Mapping[str, Sparse],
    window: int,
) -> pd.DataFrame:
    """Put our `value` beside each published one. One that we lack does not match."""
    curves = {
        "fig1a": errors.pivot(index="rank", columns="item", values="error"),
        "fig1c": diagonal.pivot(index="rank", columns="group", values="diagonal"),
    }
    by_norm = half_ranks.sort_values("popularity", ascending=False).half_rank.to_numpy()

    def ours(point: Any) -> float:
        if point.figure in curves:
            return curves[point.figure].get(point.series, {}).get(point.x, np.nan)
        if point.figure == "fig1a_artist":
            start, end = curves["fig1a"].reindex([point.x, point.x + window]).to_numpy()
            return float(curves["fig1a"].columns[np.argmax(start - end)] == point.series)
        if point.figure == "fig1b_text":
            head, rest = np.split(by_norm, [int(point.x * len(by_norm))])
            return (head if point.series == "head_by_norm" else rest).mean()
        return split_fact(tests[point.dataset], point)

    table = points.rename(columns={"y": "published"}).assign(
        value=[ours(point) for point in points.itertuples()]
    )
    table["deviation"] = table.value - table.published
    table["tolerance"] = table.figure.map(_TOLERANCES).fillna(0)
    return table.assign(matches=table.deviation.abs() <= table.tolerance)


def split_fact(test: Sparse, point: Any) -> float:
    """Return a size, the length of the authors' test file, or a user's column if it is held out."""
    if point.figure == "data":
        return test.shape[["users", "items"].index(point.series)]
    rows = np.split(test.indices, test.indptr[1:-1])
    if point.series == "test_file_characters":
        return sum(len(" ".join(map(str, [user, *row]))) + 1 for user, row in enumerate(rows))
    return point.y if point.x < len(rows) and point.y in rows[int(point.x)] else np.nan
