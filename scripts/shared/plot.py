"""Draw some figures from their tables, as PNG and PDF."""

from importlib import import_module
from pathlib import Path
from typing import Any

from itemfair.pipeline.job import Output, run
from itemfair.report import style
from itemfair.tables import read_table


def main(
    figures: dict[str, Any],
    tables: list[Path],
    synthetic: bool,
    pngs: list[Output],
    pdfs: list[Output],
) -> None:
    for entry, png, pdf in zip(figures.values(), pngs, pdfs, strict=True):
        module, _, function = entry["plot"].rpartition(".")
        own = (
            read_table(path)
            for name in entry["tables"]
            for path in tables
            if path.match(f"figures/{name}.csv")
        )
        with style.applied():
            figure = getattr(import_module(module), function)(*own, **entry["options"])
            if synthetic:
                style.stamp_synthetic(figure)
            style.save(figure, png, "png")
            style.save(figure, pdf, "pdf")


run(main)
