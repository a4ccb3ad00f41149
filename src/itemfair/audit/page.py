"""An audit's report. It holds no time, so the same command on equal data gives equal bytes."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.audit import diagnosis, grids, plots
from itemfair.audit.contest import BEST_SELLERS
from itemfair.audit.doubts import IDLE_DAYS, idle_since
from itemfair.audit.options import AuditOptions
from itemfair.audit.recipe import advised_model, as_code, short_names
from itemfair.audit.trial import ENOUGH_USERS
from itemfair.data.dates import as_date
from itemfair.registry import TREND
from itemfair.report import style
from itemfair.report.html import render, svg_uri
from itemfair.report.lorenz import lorenz_figure
from itemfair.tuning.leaderboard import describe_setting

_MAKERS = "seller|vendor|supplier|maker|brand|author|artist|publisher|label|genre"


@dataclass(frozen=True, eq=False)
class Findings:
    """The tables behind the page.

    Attributes:
        items: the items of the trial, with their names.
        delivered: all items, with the delivered `lists` that hold each, and any `doubt` of it.
    """

    metrics: pd.DataFrame
    costs: pd.DataFrame
    effects: pd.DataFrame
    rules: pd.DataFrame
    by_group: pd.DataFrame
    items: pd.DataFrame
    delivered: pd.DataFrame
    mechanisms: pd.DataFrame
    auc: pd.DataFrame


def audit_page(
    found: Findings,
    facts: dict[str, Any],
    advice: dict[str, Any],
    options: AuditOptions,
    source: dict[str, Any],
    given: dict[str, Any],
    settings: dict[str, Any],
    seed: int,
) -> str:
    """`source` says how the file was read, and `given` holds the flags behind `options`."""
    metrics, items, delivered = found.metrics, found.items, found.delivered
    chosen = metrics[metrics.role == "chosen"].set_index("method", drop=False)
    systems = found.costs.set_index("system")
    changed, kind = advice["reranking"]["strength"] > 0, _kind(options)
    tried = "rejected" if advice["refuted"] else "advised"
    effects = found.effects[found.effects.system == tried].set_index("measure")
    rows = found.costs[(found.costs.system != "advised") | changed]
    exposures = {"Plain lists": items.exposure_plain}
    exposures |= {"Advised lists": items.exposure_advised} if changed else {}
    short = short_names(source, given)

    def unplaced(text: str) -> str:
        for path in sorted(short, key=len, reverse=True):
            text = text.replace(path, short[path])
        return text

    with style.applied():
        figures = {
            "lorenz": lorenz_figure(
                {name: counts.to_numpy() for name, counts in exposures.items()},
                items.test_entries.to_numpy(),
            ),
            "costs": plots.costs(rows[rows.across == systems.across["plain"]]),
            "methods": plots.methods(chosen, systems.loc["advised"]),
        }
        images = {name: svg_uri(figure) for name, figure in figures.items()}
        pca = _pca(found)
    since = idle_since(delivered.last_sold)
    return render(
        "audit.html",
        "itemfair.audit",
        **facts,
        file=Path(source["path"]).name,
        warnings=list(map(unplaced, facts["data"]["warnings"])),
        seed=seed,
        settings=settings,
        advice=advice,
        options=options,
        given=given,
        kind=kind,
        changed=changed,
        code=as_code(advised_model(advice, options, settings, seed), source, given, options),
        plain=systems.loc["plain"],
        advised=systems.loc["advised"],
        tried=systems.loc[tried],
        effects=dict(effects.iterrows()),
        change=grids.change,
        rule_costs=found.rules[found.rules.step != systems.objective["advised"]],
        chosen=dict(chosen.iterrows()),
        personal=chosen.loc[advice["personal"]],
        baseline=chosen.loc[advice["baseline"]],
        is_personal=advice["method"] not in BEST_SELLERS,
        lead=lead_in_words(*advice["lead"]),
        thin=min(part["judged"] for part in advice["counts"].values()) < ENOUGH_USERS,
        at_edge=_at_highest_rank(metrics, advice),
        tail=long_tail(items),
        setting=describe_setting,
        delivered=delivered,
        idle={"days": IDLE_DAYS, "since": as_date(since) if delivered.idle.any() else None},
        grids={
            "effects": grids.effects(effects, kind),
            "costs": grids.costs(rows, found.effects, kind),
            "rules": grids.rules(found.rules),
            "doubtful": grids.doubtful(delivered[delivered.doubt != ""], items),
            "methods": grids.methods(chosen),
            "popularity": grids.groups(found.by_group, "popularity"),
            "own": grids.groups(found.by_group, "own"),
            "gainers": grids.movers(items, 1),
            "losers": grids.movers(items, -1),
        },
        own_groups=found.by_group.group[found.by_group.kind == "own"].nunique(),
        moved=(items.exposure_advised - items.exposure_plain).to_numpy(),
        images=images,
        pca=pca,
    )


def _pca(found: Findings) -> dict[str, Any]:
    """Return what the part for specialists shows. It knows only the items that someone chose."""
    items = found.items.dropna(subset="rank").astype({"users": int, "held_out_users": int})
    rank, worst = int(items["rank"].iloc[0]), diagnosis.worst_served(items)
    groups = found.mechanisms[found.mechanisms["rank"] == rank].set_index(["method", "group"])
    auc = found.auc.query("among == 'held_out' and group == 'all' and rank == @rank")
    figures = {"mechanisms": plots.mechanisms(found.mechanisms), "auc": plots.auc(found.auc)}
    figures |= {"worst": plots.worst_served(worst)} if len(worst) else {}
    low, top = groups.loc["vanilla", "low"], groups.loc["vanilla", "top"]
    return {
        "rank": rank,
        "answers": diagnosis.answers(low, top, items),
        "diagonals": items.diagonal_vanilla.to_numpy(),
        "vanilla": groups.loc["vanilla"].to_dict("index"),
        "weighted": groups.loc["item_weighted"].to_dict("index"),
        "auc": auc.set_index("method").auc.dropna().to_dict(),
        "diagnosis": diagnosis,
        "grids": {"copied": grids.copied(items), "worst": grids.worst(worst)},
        "images": {name: svg_uri(figure) for name, figure in figures.items()},
    }


def _kind(options: AuditOptions) -> str:
    """Call the groups what their column does, if that is a known word."""
    label = str(getattr(options.catalogue.given.get("groups"), "name", "")).lower()
    return (
        f"{found[1]}s" if (found := re.fullmatch(f"({_MAKERS})s?[ _]?(id)?", label)) else "groups"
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
        "items": len(items),
    }


def _at_highest_rank(metrics: pd.DataFrame, advice: dict[str, Any]) -> bool:
    highest = metrics["rank"][metrics.method == advice["method"].removesuffix(TREND)].max()
    return bool(advice["setting"].get("rank") == highest)
