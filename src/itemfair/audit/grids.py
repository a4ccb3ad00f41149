"""The tables on an audit's page, laid out for reading."""

import pandas as pd

from itemfair.loading import find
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


def costs(table: pd.DataFrame) -> pd.DataFrame:
    """Lay out each budget beside the plain lists, which are the first row."""
    plain = table.iloc[0]
    ends = (table[f"ndcg_difference{end}"] / plain.ndcg for end in ("", "_low", "_high"))
    changes = list(map("{} ({} to {})".format, *(shown(end, "+.1%") for end in ends)))
    budgets = [
        f"{100 * row.max_loss:g}%" + " (advised)" * (row.system == "advised")
        for row in table.itertuples()
    ]
    grid = {
        "Budget": ["Most accurate", *budgets[1:]],
        "Accuracy (95% interval)": [f"NDCG {plain.ndcg:.3f}", *changes[1:]],
        "Choices found": shown(table.recall, ".1%"),
    }
    named = {"Method": [find(key).title for key in table.method]}
    return pd.DataFrame(grid | _evenness(table) | (named if table.method.nunique() > 1 else {}))


def methods(chosen: pd.DataFrame) -> pd.DataFrame:
    rows = chosen.sort_values("ndcg", ascending=False, kind="stable")
    grid = {
        "Method": [find(key).title for key in rows.method],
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
