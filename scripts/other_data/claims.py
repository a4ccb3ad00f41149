"""Judge on each data set the claims that need only one."""

from pathlib import Path

from itemfair.pipeline.job import Output, run
from itemfair.studies.verdicts import judge_each, load_claims
from itemfair.tables import write_table


def main(
    modules: dict[str, list[str]], folder: str, datasets: list[str], synthetic: bool, claims: Output
) -> None:
    write_table(claims, judge_each(load_claims(modules), Path(folder), datasets, synthetic))


run(main)
