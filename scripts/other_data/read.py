"""Read a user's file, and find which cuts it allows and whether it holds ratings."""

import json
from pathlib import Path
from typing import Any

from itemfair import read_interactions
from itemfair.data.description import describe, first_rows
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.studies.other_data.own_file import as_ratings, as_records, stars, why_no_ratings
from itemfair.studies.pca.cuts import CUTS, cut


def main(
    source: dict[str, Any],
    said_ratings: bool | None,
    shown: str,
    size: dict[str, int],
    records: Output,
    ratings: Output,
    facts: Output,
) -> None:
    path = Path(source["path"])
    data = read_interactions(path, **source["reading"])
    no_ratings, own = why_no_ratings(data, said_ratings), as_records(data)
    whole, cuts = own.interactions(), []
    for name in CUTS:
        try:
            cut(whole, name, **size)
            cuts.append(name)
        except ItemfairError:
            if name == shown:
                raise
    rated = Records(own.table[:0]) if no_ratings else as_ratings(own)
    own.save(records)
    rated.save(ratings)
    found = {
        "file": path.name,
        "data": describe(data) | {"first_rows": first_rows(data)},
        "cut": shown,
        "cuts": cuts,
        "no_ratings": no_ratings,
        "rated": len(rated.table),
        "least_stars": None if no_ratings else stars(data.matrix.data).min(),
    }
    write_text(facts, json.dumps(found))


run(main)
