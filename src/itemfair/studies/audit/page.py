"""An audit's report. It holds no time or path, so equal data gives equal bytes."""

from typing import Any

import pandas as pd

from itemfair import style
from itemfair.interactions import Interactions
from itemfair.reading.describe import describe
from itemfair.report.html import render, svg_uri
from itemfair.studies.audit import plots
from itemfair.studies.audit.diagnosis import advise, answers, worst_served
from itemfair.studies.comparison.leaderboard import describe_setting, leaderboard
from itemfair.studies.comparison.plots import accuracy_against_gini

_WORST = {
    "name": "Item",
    "users": "Users",
    "held_out_users": "Held-out users",
    "auc_vanilla": "AUC, vanilla",
    "auc_item_weighted": "AUC, Item-Weighted",
}
_COPIED = {
    "name": "Item",
    "users": "Users",
    "diagonal_vanilla": "Diagonal, vanilla",
    "diagonal_item_weighted": "Diagonal, Item-Weighted",
}


def audit_page(
    data: Interactions,
    metrics: pd.DataFrame,
    mechanisms: pd.DataFrame,
    items: pd.DataFrame,
    *,
    file: str,
    seed: int,
    comparison: dict[str, Any],
) -> str:
    rank, worst = items["rank"].iloc[0], worst_served(items)
    copied = items.sort_values("diagonal_vanilla", ascending=False, kind="stable").head(10)
    groups = mechanisms[mechanisms["rank"] == rank].set_index(["method", "group"])
    with style.applied():
        images = {
            "mechanisms": svg_uri(plots.mechanisms(mechanisms)),
            "worst": svg_uri(plots.worst_served(worst)) if len(worst) else None,
            "comparison": svg_uri(accuracy_against_gini(metrics)),
        }
    return render(
        "audit.html",
        file=file,
        seed=seed,
        comparison=comparison,
        data=describe(data),
        fingerprint=data.fingerprint(),
        advice=advise(metrics),
        chosen={row.method: row for _, row in metrics[metrics.role == "chosen"].iterrows()},
        left_out=list(metrics.method[metrics.role == "too_large"]),
        highest_rank=int(metrics["rank"].max()),
        standings=leaderboard(metrics),
        setting=describe_setting,
        rank=rank,
        answers=answers(groups.loc["vanilla", "low"], groups.loc["vanilla", "top"]),
        vanilla=groups.loc["vanilla"].to_dict("index"),
        weighted=groups.loc["item_weighted"].to_dict("index"),
        worst=worst[list(_WORST)].rename(columns=_WORST),
        copied=copied[list(_COPIED)].rename(columns=_COPIED),
        images=images,
    )
