"""Join what was found for each item, and write the page."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.arrays import popularity
from itemfair.audit.doubts import doubts
from itemfair.audit.options import AuditOptions
from itemfair.audit.page import Findings, audit_page
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.tables import read_table, write_table


def main(
    data: Path,
    sample: Path,
    facts: Path,
    options: Path,
    advice: Path,
    delivery: Path,
    tables: list[Path],
    by_item: list[Path],
    source: dict[str, Any],
    given: dict[str, Any],
    seed: int,
    settings: dict[str, Any],
    items: Output,
    groups: Output,
    page: Output,
) -> None:
    own, rules = Interactions.load(data), AuditOptions.load(options)
    known, advised, made = (json.loads(file.read_bytes()) for file in (facts, advice, delivery))
    ids, tried = (
        rules.catalogue.around(each.items).items for each in (own, Interactions.load(sample))
    )
    each = pd.DataFrame({"name": [own.names.get(item, str(item)) for item in ids]}, ids).assign(
        lists=[made["places"].get(item, 0) for item in ids],
        last_sold=pd.Series(known.pop("last_sold"), own.items, float),
    )
    each, found = doubts(each), pd.concat(map(read_table, by_item), axis=1).set_axis(tried)
    users = pd.Series(popularity(own.matrix), own.items).reindex(ids, fill_value=0)
    table = each[["name"]].join(found).assign(users=users, lists=each.lists, doubt=each.doubt)
    write_table(items, table.rename_axis("item").reset_index(), spreadsheet=True)

    read = {file.stem: read_table(file) for file in tables}
    findings = Findings(items=found.join(each[["name", "doubt"]]), delivered=each, **read)
    write_table(groups, findings.by_group, spreadsheet=True)
    known["short_lists"] = made["short"]
    write_text(page, audit_page(findings, known, advised, rules, source, given, settings, seed))


run(main, quiet=True)
