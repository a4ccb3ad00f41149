"""Examine a user's items at the rank that serves vanilla PCA best, and write the page."""

from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.seeds import stream
from itemfair.storage import write_text
from itemfair.studies.audit import diagnosis
from itemfair.studies.audit.page import audit_page
from itemfair.studies.comparison.leaderboard import gather
from itemfair.tables import write_table


def main(
    data: Path,
    rows: list[Path],
    per_user: list[Path],
    file: dict[str, str],
    seed: int,
    settings: dict[str, Any],
    metrics: Output,
    mechanisms: Output,
    items: Output,
    page: Output,
) -> None:
    own, table = Interactions.load(data), gather(data.parent.name, rows, per_user)
    X, vanilla = own.matrix.sign(), table[table.method == "vanilla"]
    rank = int(vanilla["rank"][vanilla.role == "chosen"].item())
    curves, each = diagnosis.mechanisms(X, (rank, int(vanilla["rank"].max())))
    auc = diagnosis.held_out_auc(X, rank, settings["max_users"], stream(seed, "audit_items"))
    each = (
        pd.DataFrame({"item": own.items, "name": own.labels()}).join([each, auc]).assign(rank=rank)
    )
    write_table(metrics, table)
    write_table(mechanisms, curves)
    write_table(items, each, spreadsheet=True)
    write_text(
        page,
        audit_page(own, table, curves, each, file=file["name"], seed=seed, comparison=settings),
    )


run(main, quiet=True)
