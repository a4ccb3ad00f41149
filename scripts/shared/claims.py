"""Judge the claims."""

from pathlib import Path

from itemfair.pipeline.job import Output, run
from itemfair.studies.article.verdicts import judge, load_claims, load_tables
from itemfair.tables import write_table


def main(modules: dict[str, list[str]], results: str, synthetic: bool, claims: Output) -> None:
    papers = load_claims(modules)
    write_table(
        claims, judge(papers, None if synthetic else load_tables(papers, Path(results, "figures")))
    )


run(main)
