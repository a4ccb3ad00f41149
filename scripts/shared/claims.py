"""Judge the claims on the papers' own data. Those on other data are quoted, if a table is named."""

from pathlib import Path

from itemfair.pipeline.job import Output, run
from itemfair.studies.verdicts import judge, load_claims, load_tables
from itemfair.tables import read_table, write_table


def main(
    modules: dict[str, list[str]], results: str, quoted: list[str], synthetic: bool, claims: Output
) -> None:
    papers = load_claims(modules)
    tables = None if synthetic else load_tables(papers, Path(results, "figures"))
    write_table(claims, judge(papers, tables, *map(read_table, quoted)))


run(main)
