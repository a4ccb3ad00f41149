"""Read every plotted point from the PCA paper's PDF."""

from itemfair.pipeline.job import Table, run
from itemfair.studies.sources.files import PAPER
from itemfair.studies.sources.points import of_pca_paper


def main(folder: str | None, points: Table) -> None:
    points.write(of_pca_paper(PAPER.content(folder)))


run(main)
