"""The tables on an audit's page, laid out for reading."""

import numpy as np
import pandas as pd

from itemfair.registry import title_of
from itemfair.report.html import shown
from itemfair.tuning.leaderboard import describe_setting

GROUPS_SHOWN = 25
_ITEMS_SHOWN = 10
_EVENNESS = {
    "gini": ("Inequality (Gini)", ".3f"),
    "coverage": ("Items shown", ".1%"),
    "items_hit": ("Items that found a taker", ",.0f"),
    "tail_recall": ("Long-tail choices found", ".2%"),
}


def effects(rows: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Lay out one system's effects. `kind` is what the groups are called."""
    titles = {
        "items_hit": "Items that found a taker",
        "groups_hit": f"{kind.capitalize()} that found a taker",
        "hits": "Hits",
        "hits_head": "… of the most popular fifth of the items",
        "hits_tail": "… of the other items, the long tail",
        "hits_large_groups": f"… of the largest fifth of the {kind}",
        "hits_small_groups": f"… of the other {kind}",
        "ndcg": "Accuracy (NDCG)",
        "ndcg_light": "… for light users",
        "ndcg_heavy": "… for heavy users",
    }
    rows = rows.loc[[measure for measure in titles if measure in rows.index]]
    forms = [".4f" if measure.startswith("ndcg") else ",.0f" for measure in rows.index]
    return pd.DataFrame(
        {
            "": [titles[measure] for measure in rows.index],
            "Plain": list(map(format, rows.plain, forms)),
            "Re-ranked": list(map(format, rows.value, forms)),
            "Change (95% interval)": [change(row) for _, row in rows.iterrows()],
        }
    )


def change(row: pd.Series) -> str:
    """Spell an effect and its interval: NDCG as a share of the plain lists', and else a count."""
    relative = str(row.name).startswith("ndcg")
    ends = row[["difference", "low", "high"]] / ((row.plain or np.nan) if relative else 1)
    spelt = "{} ({} to {})".format(*shown(ends, "+.1%" if relative else "+z,.0f"))
    return spelt.replace("-", "−")


def costs(table: pd.DataFrame, found: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Lay out the plain lists, which are the first row, and then the others."""
    ndcg = found[found.measure == "ndcg"].set_index("system")
    changes = [change(ndcg.loc[system].rename("ndcg")) for system in table.system[1:]]
    both = table.across.nunique() > 1
    labels = [
        f"{100 * row.max_loss:g}%"
        + f", across {kind if row.across == 'groups' else 'items'}" * both
        + f" ({row.system})" * (row.system in ("advised", "rejected"))
        for row in table[1:].itertuples()
    ]
    grid = {
        "Budget": ["Plain", *labels],
        "Accuracy (95% interval)": [f"NDCG {table.ndcg.iloc[0]:.3f}", *changes],
        "Hits": shown(table.hits, ",.0f"),
    } | _evenness(table)
    if "groups_hit" in table:
        grid[f"{kind.capitalize()} that found a taker"] = shown(table.groups_hit, ",.0f")
    return pd.DataFrame(grid)


def rules(table: pd.DataFrame) -> pd.DataFrame:
    """Lay out what each step gives up. A step that is no rule is the objective."""
    flags = "exclude", "sold_since", "max_per_group", "limits"
    steps = [
        "--" + step.replace("_", "-") if step in flags else f"Re-ranking ({step})"
        for step in table.step
    ]
    score, ndcg = (
        [text.replace("-", "−") for text in shown(0 - table[key], "+.2%")]
        for key in ("score", "ndcg")
    )
    return pd.DataFrame({"Step": steps, "Score": score, "Accuracy (NDCG)": ndcg})


def doubtful(rows: pd.DataFrame, tested: pd.DataFrame) -> pd.DataFrame:
    """Lay out those of the doubtful items that most lists hold, some of each kind."""
    rows = rows.sort_values(["no_goods", "lists"], ascending=False, kind="stable")
    rows = rows.groupby("no_goods", sort=False).head(_ITEMS_SHOWN)
    own = tested.reindex(rows.index)
    ids = {"Id": rows.index} if (rows.name != rows.index.astype(str)).any() else {}
    grid = {"Item": rows.name, **ids, "Why": rows.doubt}
    return pd.DataFrame(
        {title: list(map(str, cells)) for title, cells in grid.items()}
        | {"Lists that show it": shown(rows.lists, ",")}
        | {"On test, plain → advised": _change(own.exposure_plain, own.exposure_advised, ",.0f")}
    )


def methods(chosen: pd.DataFrame) -> pd.DataFrame:
    rows = chosen.sort_values("ndcg", ascending=False, kind="stable")
    grid = {
        "Method": list(map(title_of, rows.method)),
        "Setting": [describe_setting(row) for _, row in rows.iterrows()],
        "Accuracy (NDCG)": shown(rows.ndcg, ".3f"),
        "Choices found": shown(rows.recall, ".1%"),
    }
    return pd.DataFrame(grid | _evenness(rows))


def groups(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Lay out one kind of group, the greatest gain first. Of many, keep those that move most."""
    plain, advised = (
        table[(table.kind == kind) & (table.system == name)].reset_index()
        for name in ("plain", "advised")
    )
    grid = {
        "Group": plain.group.map(str) if kind == "own" else plain.group.str.capitalize(),
        "Items": shown(plain["items"], ","),
        "Share of choices": shown(plain.test_share, ".1%"),
        "Share of places": _change(plain.exposure_share, advised.exposure_share, ".1%"),
        "Items never shown": _change(plain.never_shown, advised.never_shown, ","),
        "Choices found": _change(plain.recall, advised.recall, ".1%"),
    }
    if kind == "popularity":
        return pd.DataFrame(grid).rename(columns={"Group": "Popularity"})
    gain = advised.exposure_share - plain.exposure_share
    moved = gain[gain.abs().nlargest(GROUPS_SHOWN).index]
    return pd.DataFrame(grid).loc[moved.sort_values(ascending=False, kind="stable").index]


def movers(items: pd.DataFrame, sign: int) -> pd.DataFrame:
    """Lay out the items that gain the most places, or with a sign of −1 lose them."""
    gain = sign * (items.exposure_advised - items.exposure_plain)
    rows = items.loc[gain[gain > 0].nlargest(_ITEMS_SHOWN).index]
    return pd.DataFrame(
        {
            "Item": list(rows.name),
            "Users so far": shown(rows.training_users, ","),
            "Lists that show it": _change(rows.exposure_plain, rows.exposure_advised, ","),
            "Takers": _change(rows.hits_plain, rows.hits_advised, ","),
        }
        | ({"Check": list(rows.doubt)} if rows.doubt.ne("").any() else {})
    )


def copied(items: pd.DataFrame) -> pd.DataFrame:
    rows = items.sort_values("diagonal_vanilla", ascending=False, kind="stable").head(_ITEMS_SHOWN)
    return _by_method(rows, "diagonal", "Diagonal")


def worst(rows: pd.DataFrame) -> pd.DataFrame:
    grid = _by_method(rows, "auc", "AUC")
    grid.insert(2, "Held-out users", list(rows.held_out_users))
    return grid


def _by_method(rows: pd.DataFrame, key: str, title: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Item": list(rows.name),
            "Users": list(rows.users),
            f"{title}, vanilla": shown(rows[f"{key}_vanilla"], ".3f"),
            f"{title}, Item-Weighted": shown(rows[f"{key}_item_weighted"], ".3f"),
        }
    )


def _evenness(table: pd.DataFrame) -> dict[str, list[str]]:
    """Gini and coverage can be gamed, so they never come without the two that cannot."""
    return {title: shown(table[key], form) for key, (title, form) in _EVENNESS.items()}


def _change(before: pd.Series, after: pd.Series, form: str) -> list[str]:
    return list(map("{} → {}".format, shown(before, form), shown(after, form)))
