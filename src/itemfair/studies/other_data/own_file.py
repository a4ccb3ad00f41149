"""A user's interactions as the records that the experiments take, and whether they are ratings."""

from collections import Counter

import numpy as np
import pandas as pd

from itemfair.arrays import Array, entry_rows
from itemfair.data.ids import ranks
from itemfair.data.interactions import Interactions
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.reading.vocabulary import is_named
from itemfair.studies.pca.cuts import LEAST_PER_USER
from itemfair.studies.pca.mechanisms import OVERALL

_LEAST_STARS, _MOST_STARS = 0.5, 5


def as_records(data: Interactions) -> Records:
    """Number users and items in the order of their ids, so that the file's order has no effect."""
    users, items = ranks(data.users), ranks(data.items)
    table = pd.DataFrame(
        {
            "user": users[entry_rows(data.matrix)],
            "item": items[data.matrix.indices],
            "value": data.matrix.data,
        }
    )
    labels = data.labels()
    uses = Counter([*labels, OVERALL])
    names = {
        number: label if uses[label] == 1 else f"{label} ({item})"
        for number, label, item in zip(items.tolist(), labels, data.items, strict=True)
    }
    return Records(table.sort_values(["user", "item"], ignore_index=True), names)


def why_no_ratings(data: Interactions, said: bool | None) -> str:
    """Return why KL-Mat is left out, or "" if the values are ratings. The user may have `said`."""
    column, values = data.notes["columns"]["value"], data.matrix.data
    if said is False:
        return "--no-ratings was given."
    if column is None or np.ptp(values) == 0:
        lack = "has no column of values" if column is None else "has the same value in every row"
        if said:
            raise ItemfairError(
                f"--ratings was given, but the file {lack}. Name the ratings with --value, or "
                "drop --ratings."
            )
        return f"The file {lack}."
    if said:
        return ""
    if not data.notes["header"]:
        doubt = "The column of values has no name"
    elif not is_named(column, "rating"):
        doubt = f"The values are called {column!r}, which is no usual name for ratings"
    elif np.abs(values).max() > 10 * np.median(np.abs(values[values != 0])):
        doubt = f"The largest {column!r} is over ten times the median, as with counts"
    else:
        return ""
    return f"{doubt}. If they are ratings, add --ratings."


def as_ratings(records: Records) -> Records:
    """Keep the users who have enough ratings to hold one out, and turn those into stars."""
    table = records.table.assign(value=stars(records.table.value.to_numpy()))
    return Records(table[table.groupby("user").user.transform("size") >= LEAST_PER_USER])


def stars(ratings: Array) -> Array:
    """Put ratings on the scale for which KL-Mat's settings are meant, MovieLens's.

    They are scaled so that the greatest is 5. If the least is then below a half, as on a scale
    from 0, they are spread from 1 to 5 instead.
    """
    least, most = ratings.min(), ratings.max()
    keeps_zero = least > 0 and round(_MOST_STARS * least / most, 9) >= _LEAST_STARS
    start = _MOST_STARS * least / most if keeps_zero else 1
    return np.interp(ratings, [least, most], [start, _MOST_STARS]).round(9)
