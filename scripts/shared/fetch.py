"""Download one archive. The output is a copy, since Snakemake deletes it before any rerun."""

import shutil

from itemfair.datasets.dataset import find_dataset
from itemfair.datasets.fetch import download
from itemfair.pipeline.job import Output, run


def main(dataset: str, archive: Output) -> None:
    shutil.copyfile(download(find_dataset(dataset), archive.parent), archive)


run(main)
