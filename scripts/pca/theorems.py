"""Run the theorems' experiments."""

from itemfair.pipeline.job import Table, run
from itemfair.seeds import stream
from itemfair.studies.pca import theorems


def main(
    seed: int,
    users: list[int],
    draws: int,
    convergence: Table,
    relaxation: Table,
    split: Table,
    summary: Table,
) -> None:
    rows = theorems.convergence(stream(seed, "theorem1"), users, draws)
    convergence.write(rows, "assumptions users distance distance_min distance_max bound")
    relaxation.write(theorems.relaxation(stream(seed, "theorem2"), draws))
    split.write(theorems.split(), "assumptions popularity_ratio method rank on_popular")
    summary.write(theorems.summary(stream(seed, "theorems"), draws))


run(main)
