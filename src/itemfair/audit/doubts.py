"""Items that a shop may not want in its lists, though only the shop can know."""

import numpy as np
import pandas as pd

from itemfair.data.dates import as_date

IDLE_DAYS = 90
_DAY = 24 * 3600
_NO_GOODS = (
    r"(?i)manual|samples?|(\S+\s+){0,2}"
    r"(postage|shipping|carriage|delivery|freight|fees?|charges?|commission|discount|adjustment)"
)


def doubts(items: pd.DataFrame) -> pd.DataFrame:
    """Mark the items of the delivered lists that seem to be charges, or have long been unsold.

    `items` has each one's `name`, the `lists` that hold it, and when it was `last_sold`. Where
    nearly all ids hold a digit, one that holds none, such as POST, is taken for a charge too.
    """
    listed = items.lists > 0
    numbered = np.asarray(items.index.astype(str).str.contains(r"\d"))
    odd = ~numbered & (numbered.mean() > 0.99)
    no_goods = listed & (items.name.str.strip().str.fullmatch(_NO_GOODS) | odd)
    idle = listed & (items.last_sold < idle_since(items.last_sold))
    dates = items.last_sold[idle].map(lambda time: f"last sold {as_date(time)[:10]}")
    doubt = dates.astype(object).reindex(items.index, fill_value="")
    return items.assign(no_goods=no_goods, idle=idle, doubt=doubt.mask(no_goods, "may be a charge"))


def idle_since(last_sold: pd.Series) -> float:
    """Return the midnight before which a last sale is long ago; NaN if there are no times."""
    return float((np.floor(last_sold.max() / _DAY) - IDLE_DAYS) * _DAY)
