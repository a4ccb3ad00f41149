"""Our curves against the points read from the PCA authors' plots."""

from collections.abc import Mapping

import pandas as pd

_X_AXIS = {"fig3": "rank", "fig5": "alpha", "fig7": "rank"}


def overlay(points: pd.DataFrame, figures: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Tabulate each curve that has points, with `published` and `deviation` where there is one."""
    ours = pd.concat(
        table.assign(figure=name, x=table[_X_AXIS[name]].astype(float))
        for name, table in figures.items()
    )
    keys = ["figure", "dataset", "method"]
    table = ours.merge(points[keys].drop_duplicates()).merge(
        points.rename(columns={"auc": "published"}), on=[*keys, "x"], how="left"
    )
    return table.assign(deviation=table.auc - table.published)
