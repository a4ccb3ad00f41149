"""Read and filter a user's file, and draw the users on whom methods are tried."""

import json
from typing import Any

from itemfair.audit.inputs import read_data
from itemfair.audit.preparing import filtered, sample_of
from itemfair.data.description import describe
from itemfair.pipeline.job import Output, run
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
    whole = read_data(source, not_lists)
    own = filtered(whole, **source["filters"])
    own.save(data)
    sample_of(own, max_interactions, stream(seed, "audit", "sample")).save(sample)
    found: dict[str, Any] = {
        "data": describe(own),
        "fingerprint": own.fingerprint(),
        "last_sold": None,
    }
    found["dropped"] = whole.items.difference(own.items).tolist()
    if whole.times is not None:  # a sale counts, even to a user whom the filters drop
        found["last_sold"] = whole.last_sold()[whole.items.get_indexer(own.items)].tolist()
    write_text(facts, json.dumps(found))


run(main)
