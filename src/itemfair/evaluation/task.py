"""One held-out top-N task for all methods: choose on validation, refit, and score once on test."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, Sparse, keep_entries, popularity
from itemfair.errors import ItemfairError
from itemfair.evaluation.choosing import first_of_the_best
from itemfair.evaluation.splits import hold_out_entries
from itemfair.interactions import Interactions
from itemfair.methods.base import Recommender
from itemfair.metrics.lists import Outcome
from itemfair.seeds import stream

Parts = dict[str, tuple[Sparse, Sparse]]  # for "validation" and "test": (to learn from, held out)


class Task:
    """The three parts of the data. Users come in random order, so the first are a fair sample.

    `parts` takes the place of the random split. Each may have its own users, in its own order.
    """

    def __init__(
        self, X: Sparse, config: dict[str, Any], seed: int, parts: Parts | None = None
    ) -> None:
        if parts is None:
            rng = stream(seed, "comparison")
            X = keep_entries(X, X.data > 0)[rng.permutation(X.shape[0])]
            known, test = hold_out_entries(X, config["test_share"], rng)
            share = config["validation_share"] / (1 - config["test_share"])
            parts = {"validation": hold_out_entries(known, share, rng), "test": (known, test)}
        self.parts, self.config, self.seed = parts, config, seed
        (train, validation), test = parts["validation"], parts["test"][1]
        self.max_rank = min(train.shape[0], np.count_nonzero(popularity(train)))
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

    def settings(self, method: type[Recommender]) -> list[dict[str, Any]]:
        """Return a method's grid, with the config's values in place of its own where given."""
        grid = {name: self.config["grid"].get(name, s.values) for name, s in method.grid.items()}
        if "rank" in grid:
            grid["rank"] = [rank for rank in grid["rank"] if rank < self.max_rank] or [1]
        return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]

    def outcomes(
        self, method: type[Recommender], settings: Sequence[Mapping[str, Any]], split: str
    ) -> Iterator[Outcome]:
        """Fit each setting, and make its lists. Only items with a training entry are offered."""
        train, held = self.parts[split]
        counts = popularity(train)
        known, users = np.flatnonzero(counts), np.arange(train.shape[0])[: self.config["max_users"]]
        X = train[:, known] if method.learns_values else train[:, known].sign()
        estimator = method.for_comparison(self.config)
        if "random_state" in estimator.get_params():
            estimator.set_params(random_state=stream(self.seed, "comparison", split))
        arguments = [{method.grid[k].argument or k: v for k, v in s.items()} for s in settings]
        for model in estimator.sweep(Interactions(X, *map(pd.RangeIndex, X.shape)), arguments):
            lists = model.top_n(users, self.config["list_length"])[0]
            yield Outcome(np.where(lists >= 0, known[lists], -1), held[users], counts)

    def tune(self, method: type[Recommender]) -> tuple[pd.DataFrame, Array]:
        """Return a method's rows, and each user's test NDCG at the chosen setting.

        `role` is `tried` on validation, `chosen` on test, `fixed` for test rows whose setting the
        config names in advance, and `too_large` where the method was left out.
        """

        def row(role: str, setting: Mapping[str, Any], scores: Mapping[str, float]) -> Any:
            split = "validation" if role == "tried" else "test"
            return {"method": method.key, "split": split, "role": role, **setting, **scores}

        if method.too_large(*self.parts["test"][0].shape):
            return pd.DataFrame([row("too_large", {}, {})]), np.empty(0)
        settings = self.settings(method)
        tried = zip(settings, self.outcomes(method, settings, "validation"), strict=True)
        rows = [row("tried", setting, outcome.scores()) for setting, outcome in tried]
        chosen = settings[first_of_the_best(each["ndcg"] for each in rows)]
        fixed = [s for s in settings if s.items() & self.config["fixed"].items()]
        final = [setting for setting in settings if setting == chosen or setting in fixed]
        tested = list(self.outcomes(method, final, "test"))
        for role, setting in ("chosen", chosen), *(("fixed", setting) for setting in fixed):
            rows.append(row(role, setting, tested[final.index(setting)].scores()))
        return pd.DataFrame(rows), tested[final.index(chosen)].each_user("ndcg")
