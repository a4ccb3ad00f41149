"""Examine the PCAs, and each item at the rank that serves vanilla PCA best."""

from pathlib import Path

from itemfair.audit.diagnosis import diagnose
from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.seeds import stream
from itemfair.tables import read_table, write_table


def main(
    sample: Path, vanilla: Path, seed: int, mechanisms: Output, auc: Output, items: Output
) -> None:
    rows = read_table(vanilla)
    rank, last = int(rows["rank"][rows.role == "chosen"].item()), int(rows["rank"].max())
    X = Interactions.load(sample).matrix.sign()
    found = diagnose(X, rank, last, stream(seed, "audit_items"))
    for path, table in zip((mechanisms, auc, items), found, strict=True):
        write_table(path, table)


run(main, quiet=True)
