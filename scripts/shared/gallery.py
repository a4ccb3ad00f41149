"""Write the index of the papers' figures."""

from pathlib import Path
from typing import Any

from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.studies.article.gallery import gallery


def main(
    results: str, studies: dict[str, Any], as_in_papers: bool, synthetic: bool, page: Output
) -> None:
    write_text(page, gallery(Path(results, "figures"), studies, as_in_papers, synthetic))


run(main)
