"""Read the user's groups and rules, and find what had not sold at each cut."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.audit.advice import aims
from itemfair.audit.shop import Shop, unsold
from itemfair.audit.trial import divide
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.reading.times import as_seconds
from itemfair.storage import write_text


def main(
    data: Path,
    sample: Path,
    facts: Path,
    given: dict[str, Any],
    seed: int,
    settings: dict[str, Any],
    shop: Output,
) -> None:
    own = Interactions.load(data)
    found = Shop.read(given, own.items)
    aims(found, settings)  # to refuse what cannot go together before any method runs
    if "sold_since" in given:
        halves = divide(Interactions.load(sample), settings, seed)[1]
        last_sold = pd.Series(json.loads(facts.read_bytes())["last_sold"], own.items, float)
        since = as_seconds(given["sold_since"])
        found = replace(found, unsold=unsold(since, last_sold, own, halves))
    write_text(shop, found.to_json())


run(main)
