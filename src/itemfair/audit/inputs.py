"""The audit's door: the user's data, groups and rules, read and matched by id."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.audit.options import AuditOptions
from itemfair.audit.preparing import refuse_lists
from itemfair.audit.settings import input_files
from itemfair.data.interactions import Interactions
from itemfair.data.matching import NO_IDS
from itemfair.reading.catalogue import match_catalogue, read_tables
from itemfair.reading.cells.times import as_seconds
from itemfair.reading.interactions import read_interactions
from itemfair.reading.limits import read_shares
from itemfair.reading.vocabulary import is_named


def read_data(source: dict[str, Any], not_lists: bool) -> Interactions:
    """Read the file, and stop if it seems to hold lists, unless the user has said otherwise."""
    data = read_interactions(Path(source["path"]), **source["reading"])
    if not not_lists:
        labels = [*data.notes["columns"].values(), *data.notes["ignored"]]
        refuse_lists(data, any(is_named(label, "rank") for label in labels))
    return data


def read_options(
    given: dict[str, Any], items: pd.Index, dropped: pd.Index = NO_IDS
) -> AuditOptions:
    """Read the files in an entry of `datasets`, and stop if they do not fit these items.

    Rules may also name the items that the filters `dropped`.
    """
    files, encoding = input_files(given), given.get("encoding")
    tables = read_tables(files, encoding, given.get("group"), given.get("fill_groups"))
    catalogue = match_catalogue(items, dropped, given.get("max_per_group"), **tables)
    limited = [each.position for each in catalogue.rules.limits if each.of == "item"]
    named = catalogue.items[[*catalogue.rules.excluded, *limited]].unique()
    vouched = [*items, *tables.get("catalogue", ()), *catalogue.unknown]
    options = AuditOptions(
        catalogue,
        given.get("across"),
        read_shares(files["shares"], encoding) if "shares" in files else given.get("shares"),
        as_seconds(given["sold_since"]) if "sold_since" in given else None,
        unchosen=named[~named.isin(vouched)].tolist(),
    )
    if options.across == "groups" or options.shares or options.catalogue.rules.on_groups:
        _ = options.catalogue.partition  # stops if some item is in several groups
    return options
