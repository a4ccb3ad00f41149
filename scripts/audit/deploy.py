"""Fit the advised model on all the data, and write it and its lists."""

import json
from pathlib import Path
from typing import Any

from itemfair.audit.recipe import advised_model, fitted
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.tables import write_table


def main(
    data: Path, advice: Path, seed: int, settings: dict[str, Any], model: Output, lists: Output
) -> None:
    advised = advised_model(json.loads(advice.read_bytes()), settings, seed)
    advised = fitted(advised, Interactions.load(data))
    advised.save(model)
    table = advised.recommend()
    if names := advised.interactions_.names:
        table["name"] = table["item"].map(names)
    write_table(lists, table, spreadsheet=True)


run(main)
