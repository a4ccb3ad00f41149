"""Write the report, and the Markdown page of results."""

from pathlib import Path
from typing import Any

from itemfair.datasets.records import Records
from itemfair.pipeline.job import Output, run
from itemfair.report.replication import pages
from itemfair.storage import write_text


def main(
    records: list[Path],
    files: list[Path],
    results: str,
    context: dict[str, Any],
    html: Output,
    markdown: Output,
) -> None:
    fingerprints = {path.stem: Records.load(path).fingerprint() for path in records}
    page, text = pages(files, fingerprints, results=Path(results), **context)
    write_text(html, page)
    write_text(markdown, text)


run(main)
