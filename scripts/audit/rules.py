"""Read the user's groups and rules, and find what had not sold at each cut."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.audit.advice import aims
from itemfair.audit.inputs import read_options
from itemfair.audit.options import unsold
from itemfair.audit.trial import divide
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run


def main(
    data: Path,
    sample: Path,
    facts: Path,
    given: dict[str, Any],
    seed: int,
    settings: dict[str, Any],
    options: Output,
) -> None:
    own, known = Interactions.load(data), json.loads(facts.read_bytes())
    found = read_options(given, own.items, pd.Index(known["dropped"]))
    aims(found, settings)  # to refuse what cannot go together before any method runs
    if found.sold_since is not None:
        halves = divide(Interactions.load(sample), settings, seed)[1]
        last_sold = pd.Series(known["last_sold"], own.items, float)
        found = replace(found, unsold=unsold(found.sold_since, last_sold, own, halves))
    found.save(options)


run(main)
