"""Read and filter a user's file, and draw the users on whom methods are tried."""

import json
from pathlib import Path
from typing import Any

from itemfair.audit.preparing import filtered, refuse_lists, sample_of
from itemfair.pipeline.job import Output, run
from itemfair.reading.describe import describe
from itemfair.reading.reader import read_interactions
from itemfair.seeds import stream
from itemfair.storage import write_text


def main(
    source: dict[str, Any],
    not_lists: bool,
    max_interactions: int,
    seed: int,
    data: Output,
    sample: Output,
    facts: Output,
) -> None:
    whole = read_interactions(Path(source["path"]), **source["reading"])
    if not not_lists:
        refuse_lists(whole)
    own = filtered(whole, **source["filters"])
    own.save(data)
    sample_of(own, max_interactions, stream(seed, "audit", "sample")).save(sample)
    found = {"data": describe(own), "fingerprint": own.fingerprint(), "last_sold": None}
    if whole.times is not None:  # a sale counts, even to a user whom the filters drop
        found["last_sold"] = whole.last_sold()[whole.items.get_indexer(own.items)].tolist()
    write_text(facts, json.dumps(found))


run(main)
