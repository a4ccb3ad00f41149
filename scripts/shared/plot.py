"""Draw a figure from its tables, as PNG and PDF."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

from itemfair.pipeline.job import Output, run
from itemfair.report import style
from itemfair.tables import read_table


def main(
    plot: str,
    options: dict[str, Any],
    tables: list[Path],
    looks: Path,
    synthetic: bool,
    png: Output,
    pdf: Output,
) -> None:
    style.LOOKS |= {key: style.Look(*look) for key, look in json.loads(looks.read_bytes()).items()}
    module, _, function = plot.rpartition(".")
    with style.applied():
        figure = getattr(import_module(module), function)(*map(read_table, tables), **options)
        if synthetic:
            style.stamp_synthetic(figure)
        style.save(figure, png, "png")
        style.save(figure, pdf, "pdf")


run(main)
