"""Tabulate the paper's metric on shuffled columns, on binary data, and on held-out users."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.data.popularity import popularity_groups
from itemfair.pipeline.job import Table, run
from itemfair.seeds import streams
from itemfair.studies.pca import controls
from itemfair.studies.pca.controls import COLUMNS, UNWEIGHTED, WITH_SIGNS, Samples, Scoring
from itemfair.studies.pca.new_users import NewUsers


def main(
    matrices: list[Path],
    medium: dict[str, Any],
    seed: int,
    settings: dict[str, Any],
    shuffled: Table,
    signs: Table,
    held_out: Table,
    by_group: Table,
    best_rank: Table,
    weights: Table,
    mean_leads: Table,
    half_rank: Table,
) -> None:
    each = [tables(path, medium[path.stem], seed, **settings) for path in matrices]
    ranks, means, best, halves = map(pd.concat, zip(*each, strict=True))
    overall, new = ranks[ranks.group == "all"], ranks[ranks.users == "held_out"]
    real = overall[overall.users != "shuffled"]
    fitted = overall[overall.users == "fitted"]
    shuffled.write(overall[overall.users == "shuffled"], f"dataset {COLUMNS}")
    signs.write(fitted[fitted.method.isin(WITH_SIGNS)], f"dataset {COLUMNS}")
    held_out.write(new[new.group == "all"], f"dataset {COLUMNS}")
    by_group.write(new, f"dataset group {COLUMNS}")
    best_rank.write(best, f"dataset group {COLUMNS}")
    ablation = real.method.isin(["vanilla", "item_weighted", UNWEIGHTED])
    weights.write(real[ablation], f"dataset users {COLUMNS}")
    mean_leads.write(means, f"dataset users group {COLUMNS.replace(' rank', '')}")
    half_rank.write(halves, "dataset seed top_fifth rest")


def tables(
    path: Path,
    medium: Any,
    seed: int,
    *,
    gamma: float,
    rank: int,
    seeds: int,
    splits: int,
    share: float,
) -> list[pd.DataFrame]:
    X, dataset = Interactions.load(path).matrix, path.stem
    scoring = Scoring.for_items(X.shape[1], gamma, rank)
    rngs = streams(seed, splits, "held_out", dataset)
    new = NewUsers(X, popularity_groups(X, medium), scoring, rngs, share)
    held_out = {("held_out", group): samples for group, samples in new.by_group.items()}
    every = {
        ("fitted", "all"): controls.each_item(X, scoring),
        ("shuffled", "all"): controls.shuffled(
            X, scoring, streams(seed, seeds, "shuffled", dataset)
        ),
    } | held_out

    def summed(how: Callable[[Samples], pd.DataFrame], parts: dict[Any, Samples]) -> pd.DataFrame:
        return pd.concat(how(own).assign(users=u, group=g) for (u, g), own in parts.items())

    found = (
        summed(scoring.by_rank, every),
        summed(scoring.over_highlighted, every),
        summed(new.at_best_rank, held_out),
        new.half_ranks.reset_index(names="seed"),
    )
    return [table.assign(dataset=dataset) for table in found]


run(main, quiet=True)
