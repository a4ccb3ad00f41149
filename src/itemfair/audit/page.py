"""An audit's report. It holds no time, so the same command on equal data gives equal bytes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.audit import diagnosis, grids, plots
from itemfair.audit.advice import validation_scores
from itemfair.audit.recipe import advised_model, as_code
from itemfair.audit.trial import ENOUGH_USERS
from itemfair.report import style
from itemfair.report.html import render, svg_uri
from itemfair.report.lorenz import lorenz_figure
from itemfair.tuning.leaderboard import describe_setting


@dataclass(frozen=True, eq=False)
class Findings:
    """The tables behind the page. `items` has the items of the sample, with their names."""

    metrics: pd.DataFrame
    costs: pd.DataFrame
    by_group: pd.DataFrame
    items: pd.DataFrame
    mechanisms: pd.DataFrame
    auc: pd.DataFrame


def audit_page(
    found: Findings,
    facts: dict[str, Any],
    advice: dict[str, Any],
    source: dict[str, Any],
    settings: dict[str, Any],
    seed: int,
) -> str:
    metrics, items = found.metrics, found.items
    chosen = metrics[metrics.role == "chosen"].set_index("method", drop=False)
    systems = found.costs.set_index("system")
    personal = chosen.loc[validation_scores(metrics).drop("most_popular").index[0]]
    rank, worst = items["rank"].iloc[0], diagnosis.worst_served(items)
    groups = found.mechanisms[found.mechanisms["rank"] == rank].set_index(["method", "group"])
    auc = found.auc.query("among == 'held_out' and group == 'all' and rank == @rank")
    exposures = {"Most accurate lists": items.exposure_plain, "Advised": items.exposure_advised}
    with style.applied():
        figures = {
            "lorenz": lorenz_figure(
                {name: counts.to_numpy() for name, counts in exposures.items()},
                items.test_entries.to_numpy(),
            ),
            "costs": plots.costs(found.costs),
            "methods": plots.methods(chosen, systems.loc["advised"]),
            "mechanisms": plots.mechanisms(found.mechanisms),
            "auc": plots.auc(found.auc),
        } | ({"worst": plots.worst_served(worst)} if len(worst) else {})
        images = {name: svg_uri(figure) for name, figure in figures.items()}
    return render(
        "audit.html",
        "itemfair.audit",
        **facts,
        file=Path(source["path"]).name,
        seed=seed,
        settings=settings,
        advice=advice,
        code=as_code(advised_model(advice, settings, seed), **source),
        plain=systems.loc["plain"],
        advised=systems.loc["advised"],
        chosen=dict(chosen.iterrows()),
        personal=personal,
        lead=lead_in_words(personal.over_most_popular_low, personal.over_most_popular_high),
        thin=min(part["judged"] for part in advice["counts"].values()) < ENOUGH_USERS,
        at_edge=_at_highest_rank(metrics, advice),
        tail=long_tail(items),
        setting=describe_setting,
        grids={
            "costs": grids.costs(found.costs),
            "methods": grids.methods(chosen),
            "popularity": grids.groups(found.by_group, "popularity"),
            "own": grids.groups(found.by_group, "own"),
            "gainers": grids.movers(items, 1),
            "losers": grids.movers(items, -1),
            "copied": grids.copied(items),
            "worst": grids.worst(worst),
        },
        own_groups=found.by_group.group[found.by_group.kind == "own"].nunique(),
        moved=(items.exposure_advised - items.exposure_plain).to_numpy(),
        rank=rank,
        answers=diagnosis.answers(
            groups.loc["vanilla", "low"], groups.loc["vanilla", "top"], items
        ),
        diagonals=items.diagonal_vanilla.to_numpy(),
        vanilla=groups.loc["vanilla"].to_dict("index"),
        weighted=groups.loc["item_weighted"].to_dict("index"),
        auc=auc.set_index("method").auc.dropna().to_dict(),
        diagnosis=diagnosis,
        images=images,
    )


def lead_in_words(low: float, high: float) -> str:
    """Say what the interval of a difference in accuracy shows."""
    return "more accurate" if low > 0 else "less accurate" if high < 0 else "unclear"


def long_tail(items: pd.DataFrame) -> dict[str, Any]:
    """Set the long tail's share of the plain lists' places against its share of the choices."""
    tail, head = items[items.long_tail], items[~items.long_tail]
    choices = tail.test_entries.sum() / items.test_entries.sum()
    places = tail.exposure_plain.sum() / items.exposure_plain.sum()
    answer = "Yes" if places >= 0.8 * choices else "In part" if places >= 0.5 * choices else "No"
    unshown = items[items.exposure_plain == 0]
    return {
        "answer": answer if choices else "Cannot tell",
        "count": len(tail),
        "fewer_than": head.training_users.min(),
        "choices": choices,
        "places": places,
        "head_recall": head.hits_plain.sum() / max(head.test_entries.sum(), 1),
        "unshown": len(unshown),
        "wanted": (unshown.test_entries > 0).sum(),
        "new": items.test_entries[items.training_users == 0].sum() / items.test_entries.sum(),
        "hits": [tail.hits_plain.sum(), tail.hits_advised.sum()],
        "head_hits": [head.hits_plain.sum(), head.hits_advised.sum()],
    }


def _at_highest_rank(metrics: pd.DataFrame, advice: dict[str, Any]) -> bool:
    highest = metrics["rank"][metrics.method == advice["method"]].max()
    return bool(advice["setting"].get("rank") == highest)
