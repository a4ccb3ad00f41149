"""Score one matrix, or its signs, on fitted users, on shuffled columns and on held-out users."""

from pathlib import Path
from statistics import median_low
from typing import Any

import pandas as pd

from itemfair.data.popularity import popularity_groups
from itemfair.pipeline.job import Table, run
from itemfair.seeds import streams
from itemfair.studies.pca import controls
from itemfair.studies.pca.cuts import Cut
from itemfair.studies.pca.new_users import NewUsers


def main(
    values: str,
    matrix: Path,
    medium: dict[str, Any],
    seed: int,
    settings: dict[str, Any],
    summaries: Table,
    half_ranks: Table,
) -> None:
    cut = Cut.load(matrix)
    X = cut.matrix.sign() if values == "signs" else cut.matrix
    scoring = controls.Scoring.for_items(X.shape[1], settings["gamma"], cut.rank(settings["rank"]))
    splits = streams(seed, settings["splits"], "held_out", cut.key)
    shuffles = streams(seed, settings["seeds"], "shuffled", cut.key)
    groups = popularity_groups(X, medium.get(cut.dataset))
    new = NewUsers(X, groups, scoring, splits, settings["share"])
    usual = {method: median_low(places) for method, places in new.best.items()}
    every: list[tuple[str, str, controls.Samples, dict[str, Any]]] = [
        ("fitted", "all", controls.each_item(X, scoring), usual),
        ("shuffled", "all", controls.shuffled(X, scoring, shuffles), usual),
        *(("held_out", group, samples, new.best) for group, samples in new.by_group.items()),
    ]
    rows = pd.concat(
        table.assign(users=users, group=group, ranks=ranks)
        for users, group, samples, chosen in every
        for ranks, table in (
            ("each", scoring.by_rank(samples)),
            ("fixed", scoring.over_highlighted(samples)),
            ("best", scoring.at_chosen(samples, chosen)),
        )
    )
    summaries.write(rows.assign(dataset=cut.dataset, cut=cut.name))
    half_ranks.write(new.half_ranks.reset_index(names="seed").assign(dataset=cut.dataset))


run(main, quiet=True)
