"""Fit the advised model on all the data, and write it and its lists."""

import json
from pathlib import Path
from typing import Any

from itemfair.audit.options import AuditOptions
from itemfair.audit.recipe import advised_model, fitted
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.tables import write_table


def main(
    data: Path,
    options: Path,
    advice: Path,
    seed: int,
    settings: dict[str, Any],
    model: Output,
    lists: Output,
    delivery: Output,
) -> None:
    own, plan = AuditOptions.load(options), json.loads(advice.read_bytes())
    advised = fitted(advised_model(plan, own, settings, seed), Interactions.load(data))
    advised.save(model)
    table = advised.recommend()
    if names := advised.interactions_.names:
        table["name"] = table["item"].map(names)
    write_table(lists, table, spreadsheet=True)
    places = table["item"].value_counts().to_dict()
    write_text(delivery, json.dumps({"places": places, "short": advised.reranker_.short_lists_}))


run(main)
