"""Join what was found for each item, and write the page."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.arrays import popularity
from itemfair.audit.page import Findings, audit_page
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.tables import read_table, write_table


def main(
    data: Path,
    sample: Path,
    facts: Path,
    advice: Path,
    tables: list[Path],
    by_item: list[Path],
    source: dict[str, Any],
    seed: int,
    settings: dict[str, Any],
    items: Output,
    groups: Output,
    page: Output,
) -> None:
    own = Interactions.load(data)
    found = pd.concat(map(read_table, by_item), axis=1).set_axis(Interactions.load(sample).items)
    each = pd.DataFrame({"item": own.items, "name": own.labels()}).join(found, on="item")
    write_table(items, each.assign(users=popularity(own.matrix)), spreadsheet=True)

    read = {file.stem: read_table(file) for file in tables}
    findings = Findings(items=found.assign(name=each.set_index("item").name), **read)
    write_table(groups, findings.by_group, spreadsheet=True)
    known, advised = (json.loads(file.read_bytes()) for file in (facts, advice))
    write_text(page, audit_page(findings, known, advised, source, settings, seed))


run(main, quiet=True)
