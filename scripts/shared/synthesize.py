"""Write one synthetic archive."""

from itemfair.datasets.dataset import find_dataset
from itemfair.pipeline.job import Output, run
from itemfair.seeds import stream


def main(dataset: str, seed: int, size: dict[str, int], archive: Output) -> None:
    find_dataset(dataset).write_stand_in(archive, stream(seed, "synthetic", dataset), **size)


run(main)
