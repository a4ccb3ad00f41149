"""One held-out top-N task for all methods: choose on validation, refit, and score once on test."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, keep_entries, popularity
from itemfair.errors import ItemfairError
from itemfair.evaluation.choosing import first_of_the_best
from itemfair.evaluation.splits import hold_out_entries
from itemfair.metrics import exposure as spread
from itemfair.metrics.intervals import mean_interval
from itemfair.metrics.ranking import ndcg, recall
from itemfair.seeds import stream
from itemfair.solvers.top_n import top_n
from itemfair.studies.comparison.contenders import CONTENDERS, Setting

SETTINGS = ["rank", "gamma", "ridge", "beta", "strength"]
METRICS = ["ndcg", "recall", "gini", "coverage", "average_popularity", "long_tail_share"]
BASELINES = ("most_popular", "vanilla")


class Task:
    """The three parts of the data. Users come in random order, so the first are a fair sample."""

    def __init__(self, X: Sparse, config: dict[str, Any], seed: int) -> None:
        rng = stream(seed, "comparison")
        X = keep_entries(X, X.data > 0)[rng.permutation(X.shape[0])]
        known, test = hold_out_entries(X, config["test_share"], rng)
        share = config["validation_share"] / (1 - config["test_share"])
        self.parts = {"validation": hold_out_entries(known, share, rng), "test": (known, test)}
        self.config, self.seed = config, seed
        train, validation = self.parts["validation"]
        self.max_rank = min(X.shape[0], np.count_nonzero(popularity(train)))
        if min(validation.nnz, test.nnz) == 0 or self.max_rank < 2:
            raise ItemfairError(
                f"{X.nnz:,} positive interactions of {X.shape[0]:,} users with {X.shape[1]:,} "
                "items are too few to hold some out. Give more data, or loosen the filters."
            )
        if config.get("keep_ranks") and (rank := max(config["grid"]["rank"])) >= self.max_rank:
            raise ItemfairError(
                f"Rank {rank:,} is too high for this data, whose training part has rank at most "
                f"{self.max_rank:,}. Choose --ranks below that."
            )

    def score(
        self, method: str, settings: Sequence[Setting], split: str
    ) -> Iterator[tuple[dict[str, Any], Array]]:
        """Yield a row and the NDCG of each user, for each setting. Only known items are offered."""
        train, held = self.parts[split]
        counts = popularity(train)
        known = np.flatnonzero(counts)
        train, users = train[:, known], slice(self.config["max_users"])
        rng = stream(self.seed, "comparison", split)
        scorers = CONTENDERS[method].scorers(train, settings, self.config, rng)
        for setting, scorer in zip(settings, scorers, strict=True):
            lists = top_n(scorer, train[users], self.config["list_length"])[0]
            lists = np.where(lists >= 0, known[lists], -1)
            exposure, each = spread.exposure(lists, len(counts)), ndcg(lists, held[users])
            row = {
                "ndcg": each.mean(),
                "recall": recall(lists, held[users]).mean(),
                "gini": spread.gini(exposure),
                "coverage": spread.coverage(exposure),
                "average_popularity": spread.average_popularity(exposure, counts),
                "long_tail_share": spread.long_tail_share(exposure, counts),
            }
            yield {"method": method, "split": split, **setting, **row}, each


def compete(task: Task, method: str) -> tuple[pd.DataFrame, Array]:
    """Return a method's rows, and each user's test NDCG at the chosen setting.

    `role` is `tried` on validation, `chosen` on test, `fixed` for test rows whose setting the
    config names in advance, and `too_large` where the method was left out.
    """
    if method not in CONTENDERS:
        raise ItemfairError(
            f"comparison.methods names {method!r}. Choose from {', '.join(CONTENDERS)}."
        )
    contender, config = CONTENDERS[method], task.config
    if contender.too_large(*task.parts["test"][0].shape):
        return pd.DataFrame([{"method": method, "split": "test", "role": "too_large"}]), np.empty(0)
    ranks = [rank for rank in config["grid"]["rank"] if rank < task.max_rank] or [1]
    settings = contender.settings(config["grid"] | {"rank": ranks})
    tried = [row | {"role": "tried"} for row, _ in task.score(method, settings, "validation")]
    chosen = settings[first_of_the_best([row["ndcg"] for row in tried])]
    fixed = [s for s in settings if any(s.get(k) == v for k, v in config["fixed"].items())]
    final = [setting for setting in settings if setting == chosen or setting in fixed]
    results = list(task.score(method, final, "test"))
    row, each = results[final.index(chosen)]
    rows = [results[final.index(setting)][0] | {"role": "fixed"} for setting in fixed]
    return pd.DataFrame([*tried, row | {"role": "chosen"}, *rows]), each


def combine(tables: Sequence[pd.DataFrame], per_user: Mapping[str, Array]) -> pd.DataFrame:
    """Join the methods' rows; add each chosen one's lead over the baselines, paired by user."""
    columns = ["method", "split", "role", *SETTINGS, *METRICS]
    table = pd.concat(tables, ignore_index=True).reindex(columns=columns)
    for baseline in BASELINES:
        names = [f"over_{baseline}{suffix}" for suffix in ("", "_low", "_high")]
        table[names] = np.nan
        for at, method in table.method[table.role == "chosen"].items():
            table.loc[at, names] = mean_interval(per_user[method] - per_user[baseline])
    return table
