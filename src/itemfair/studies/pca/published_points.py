"""Our curves against the points read from the PCA authors' plots."""

from collections.abc import Sequence

import pandas as pd


def overlay(points: pd.DataFrame, curves: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Tabulate each curve that has points, with `published` and `deviation` where there is one."""
    ours = pd.concat(map(_placed, curves)).sort_values("figure", kind="stable")
    keys = ["figure", "dataset", "method"]
    table = ours.merge(points[keys].drop_duplicates()).merge(
        points.rename(columns={"auc": "published"}), on=[*keys, "x"], how="left"
    )
    return table.assign(deviation=table.auc - table.published)


def _placed(curve: pd.DataFrame) -> pd.DataFrame:
    """Tell from its columns which figure a curve belongs to."""
    if "alpha" in curve:
        return curve.assign(figure="fig5", x=curve.alpha)
    curve = curve.assign(x=curve["rank"].astype(float))
    if "group" in curve:
        return curve[curve.group == "all"].assign(figure="fig3")
    return curve.assign(figure="fig7")
