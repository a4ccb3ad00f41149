"""Write the article and its two companions as PDFs, as Markdown, and as one HTML page."""

from pathlib import Path
from typing import Any

from itemfair.datasets.records import Records
from itemfair.pipeline.agreement import agreement
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.studies.article import provenance
from itemfair.studies.article.text import Article


def main(
    records: list[Path],
    files: list[Path],
    results: str,
    context: dict[str, Any],
    html: Output,
    pdfs: list[Output],
    pages: list[Output],
) -> None:
    article = Article(folder := Path(results, "figures"), **context)
    fingerprints = {path.stem: Records.load(path).fingerprint() for path in records}
    found = agreement(folder, files) if article.as_in_papers else None
    write_text(html, article.html(found, provenance.of_run(Path(results), fingerprints)))
    for file, pdf in zip(pdfs, article.pdfs(found).values(), strict=True):
        file.write_bytes(pdf)
    for file, text in zip(pages, article.markdown().values(), strict=True):
        write_text(file, text)


run(main)
