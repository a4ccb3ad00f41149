"""Reading Item-Weighted PCA's leads from the tables, for the claims' rules."""

from typing import Any

import pandas as pd

from itemfair.datasets.dataset import title_of
from itemfair.studies.claim import Table, curves, each_dataset, select, some
from itemfair.studies.finding import under
from itemfair.studies.pca.cuts import highlighted

FIG3, FIG4 = "pca/fig3_auc", "pca/fig4_auc_by_popularity"
FIG5, FIG7 = "pca/fig5_missing_data", "pca/fig7_missing_data_by_rank"
HELD_OUT, MEANS, BEST = "controls/held_out", "controls/mean_leads", "controls/best_rank"
LEADS = "controls/paper_leads"
BASELINES = "vanilla", "column_normalized"
_CHOICES = {"dataset": "data set", "cut": "cut", "values": "values or signs", "ranks": "ranks"}


def lead(table: Table, *rivals: str, x: str = "rank", **values: str) -> pd.Series:
    """Return Item-Weighted PCA's AUC less that of the best of some rivals."""
    wide = curves(table, x, **values)
    return wide.item_weighted - wide[list(rivals)].max(axis=1)


def leads(table: Table, *rivals: str, x: str = "rank") -> dict[str, pd.Series]:
    return each_dataset(table, lambda rows: lead(rows, *rivals, x=x))


def named_ranks(auc: Table) -> tuple[int, int]:
    """Return 50 and 250, or what those become on a matrix with fewer items."""
    ranks = highlighted(auc["rank"].max() + 1)
    return ranks[0], ranks[-1]


def row(control: Table, method: str = "vanilla", **values: Any) -> pd.Series:
    """Return the lead over a method, on all items."""
    return select(control, method=method, group="all", **values).iloc[0]


def clear_leads(table: Table, **values: str) -> pd.Series:
    """Say under each combination of choices whether the lead's interval lies above 0."""
    rows = select(table, **values)
    clear = rows.assign(dataset=rows.dataset.map(title_of)).set_index(list(_CHOICES)).lead_low > 0
    return under(list(_CHOICES.values()), clear)


def ahead_at_each(choice: str, found: pd.Series) -> pd.Series:
    return under(choice, some(found) > 0)


def span(values: Any) -> str:
    return " to ".join(dict.fromkeys(f"{end:+z.3f}" for end in (min(values), max(values))))
