"""Read and filter a user's file and its groups, and draw the users on whom methods are tried."""

import json
import warnings
from pathlib import Path
from typing import Any

from itemfair.audit.preparing import doubt_of_lists, filtered, sample_of
from itemfair.errors import ItemfairWarning
from itemfair.pipeline.job import Output, run
from itemfair.reading.describe import describe
from itemfair.reading.groups import read_groups, read_memberships
from itemfair.reading.reader import read_interactions
from itemfair.seeds import stream
from itemfair.storage import write_text


def main(
    source: dict[str, Any],
    groups: dict[str, Any],
    max_interactions: int,
    seed: int,
    data: Output,
    sample: Output,
    facts: Output,
) -> None:
    own = read_interactions(Path(source["path"]), **source["reading"])
    if doubt := doubt_of_lists(own):
        own.notes["warnings"].append(doubt)
        warnings.warn(doubt, ItemfairWarning, stacklevel=1)
    own = filtered(own, **source["filters"])
    memberships = None
    if groups["groups"]:
        given = read_memberships(groups["groups"], groups["group"], groups["encoding"])
        read_groups(given, own.items)  # to refuse ids that match nothing before any method runs
        memberships = [given.tolist(), given.index.tolist()]
    own.save(data)
    sample_of(own, max_interactions, stream(seed, "audit", "sample")).save(sample)
    found = {"data": describe(own), "fingerprint": own.fingerprint(), "groups": memberships}
    write_text(facts, json.dumps(found))


run(main)
