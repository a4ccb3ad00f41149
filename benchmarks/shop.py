"""On a shop's dated orders: what the trend and the rules cost, and whether served limits hold.

    .venv/bin/python benchmarks/shop.py ORDERS [--sellers FILE] [--skip-anonymous] [PART ...]

The parts are trend, rules, singly and floors. Without --sellers, items are dealt to forty
made-up ones. Times are CPU times on one thread.
"""

import argparse
import tracemalloc
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from flow_program import optimum
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from scipy.special import xlogy
from threadpoolctl import threadpool_limits
from timing import best_time

from itemfair import (
    EASE,
    Interactions,
    Reranker,
    ScaledPCA,
    Trending,
    evaluate,
    read_interactions,
    rerank,
    split,
)
from itemfair.arrays import Array, has_history, popularity
from itemfair.reading.cells.times import as_seconds
from itemfair.reading.groups import read_memberships

N = 20
Row = dict[str, Any]


@dataclass
class Shop:
    data: Interactions
    sellers: pd.Series

    @cached_property
    def year(self) -> int:
        """The last year that the orders cover up to the end of November."""
        last = pd.Timestamp(self.data.log().times.max(), unit="s")
        return int(last.year - (last.month < 12))

    def month(self, month: int) -> tuple[Interactions, Interactions]:
        """Return the orders before a month, and that month's choices by the same users."""
        train, test = split(self.data, at=f"{self.year}-{month:02}-01")
        assert test.times is not None
        test = test.keep(test.times < as_seconds(f"{self.year}-{month + 1:02}-01"))
        users, items = has_history(train.matrix), np.ones(len(train.items), bool)
        return train.select(users, items), test.select(users, items)

    def rules(self, train: Interactions, plain: pd.DataFrame, times: int = 1) -> Row:
        """At most eight of a seller in a list, the largest at 25%, and floors for 20 new items."""
        counts, rng = popularity(train.matrix), np.random.default_rng(0)
        new = rng.choice(train.items[counts == 0], 20, replace=False)
        largest = plain["item"].map(self.sellers).value_counts().index[0]
        limits = [{"item": item, "at_least": 50 * times} for item in new]
        return {
            "max_per_group": 8,
            "limits": [*limits, {"group": largest, "at_most": "25%"}],
            "exclude": rng.choice(train.items[counts > 0], 100, replace=False),
        }


def trend(shop: Shop) -> Iterator[Row]:
    """Time `recommend` with a given trend, beside the same model without it."""
    for inner in EASE(), ScaledPCA():
        model = Trending(inner, 0.04, 0.75).fit(shop.data)
        times = [
            [best_time(1, each.recommend, n=N) for each in (model.estimator_, model)]
            for _ in range(9)
        ]
        plain, weighed = np.min(times, axis=0)
        yield {"model": inner.title, "plain_s": plain, "over_plain": weighed / plain}


def rules(shop: Shop, depth: int = 200) -> Iterator[Row]:
    """Time all rules on 1 March: beside none, beside HiGHS, and on ten times the users."""
    train = shop.month(3)[0]
    ids, scores = EASE().fit(train).top_n(np.arange(len(train.users)), depth)
    plain = rerank((ids, scores), N, 0, train=train)
    for times in 1, 10:
        noise = np.random.default_rng(0).lognormal(0, 0.05 * (times > 1), (times * len(ids), depth))
        rows = np.tile(np.arange(len(ids)), times)
        order = np.argsort(-(worth := scores[rows] * noise), kind="stable")
        arrays = tuple(np.take_along_axis(each, order, 1) for each in (ids[rows], worth))
        past = Interactions(train.matrix[rows], pd.RangeIndex(len(rows)), train.items)
        for objective, strength in ("kl", 0.1), ("takers", 1.0):
            aim: Row = {"groups": shop.sellers, "objective": objective, "strength": strength}
            free, ruled = (
                Reranker(**aim, **each) for each in ({}, shop.rules(train, plain, times))
            )
            seconds = [best_time(5, each.fit, arrays, train=past) for each in (free, ruled)]
            tracemalloc.start()
            ruled.fit(arrays, train=past)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            row = {"users": len(rows), "objective": objective, "gap": ruled.gap_, "peak_mb": peak}
            row |= {"no_rules_s": seconds[0], "rules_s": seconds[1]}
            if (times, objective) == (1, "kl"):
                row |= _beside_highs(shop, train, (ids, scores), shop.rules(train, plain))
            yield row


def _beside_highs(shop: Shop, train: Interactions, arrays: tuple[Array, Array], given: Row) -> Row:
    """So that both solve one problem, every user gets the new items, and scores are not scaled."""
    ids, scores = arrays
    *floors, cap = given["limits"]
    new = train.items.get_indexer([row["item"] for row in floors])
    table = pd.DataFrame(
        {
            "user": np.arange(len(ids)).repeat(ids.shape[1] + len(new)),
            "item": train.items[np.hstack([ids, np.tile(new, (len(ids), 1))]).ravel()],
            "score": np.hstack([scores, scores[:, -1:].repeat(len(new), 1)]).ravel(),
        }
    ).drop_duplicates(["user", "item"])
    table = table.assign(score=table.score / scores[:, :N].mean())
    model = Reranker(N, 0.1, scale="none", groups=shop.sellers, **given)
    ours, lists = best_time(3, model.fit, table), model.fit_transform(table)

    table, sizes = table[~table["item"].isin(given["exclude"])], shop.sellers.value_counts()
    users, groups = table.user.to_numpy(), sizes.index.get_indexer(table["item"].map(shop.sellers))
    bounds = [((table["item"] == row["item"]).to_numpy(), 50.0, np.inf) for row in floors]
    bounds.append((groups == sizes.index.get_loc(cap["group"]), 0, len(lists) // 4))
    problem = users, groups, table.score.to_numpy(), sizes.to_numpy()
    lengths, parts = lists.groupby("user").size().to_numpy(), (users * len(sizes) + groups, 8)
    found = []
    peer = best_time(1, lambda: found.append(optimum(*problem, lengths, 0.1, parts, bounds)))
    places = lists["item"].map(shop.sellers).value_counts()
    value = lists.score.sum() - 0.1 * xlogy(places, places / sizes[places.index]).sum()
    return {"highs_s": peer, "speed_up": peer / ours, "true_gap": (found[0] - value) / len(lists)}


def singly(shop: Shop, depth: int = 500) -> Iterator[Row]:
    """Fit on half of the users of an `implicit` model, and serve them or the others singly."""
    train, test = shop.month(9)
    seen, rng = csr_matrix(train.matrix.sign()), np.random.default_rng(0)
    als = AlternatingLeastSquares(32, 10, 4, random_state=0, num_threads=1)
    als.fit(seen, show_progress=False)
    order = rng.permutation(len(train.users))
    halves = dict(zip(["fitted", "fresh"], np.split(order[: len(order) // 2 * 2], 2), strict=True))
    sold = np.flatnonzero(popularity(train.matrix))
    arrays = {
        key: als.recommend(rows, seen[rows], N=depth, items=sold) for key, rows in halves.items()
    }

    def part(data: Interactions, users: str) -> Interactions:
        return Interactions(
            data.matrix[halves[users]], pd.RangeIndex(len(halves[users])), data.items
        )

    plain = rerank(arrays["fitted"], N, 0, train=part(train, "fitted"))
    rules, best = shop.rules(train, plain), plain["item"].value_counts().index
    rules["limits"] += [
        {"item": item, "at_most": cap} for item, cap in zip(best, (0, 10, 100), strict=False)
    ]
    aim: Row = {"objective": "takers", "strength": 2, "groups": shop.sellers, "across": "items"}
    for given, users in product(["scores", "ranks"], halves):
        if given == "ranks":
            worth = 1 / np.log2(np.arange(2, depth + 2))  # what a batch makes of bare ranks
            arrays = {key: (ids, 0 * own + worth) for key, (ids, own) in arrays.items()}
        paced, unpaced = (
            Reranker(**aim, **each).fit(arrays["fitted"], train=part(train, "fitted"))
            for each in (rules, rules | {"limits": None})
        )
        past, held = part(train, users), part(test, users)
        requests = [
            ((ids, own), row.indices)
            for ids, own, row in zip(*arrays[users], seen[halves[users]], strict=True)
        ]
        served = pd.concat(
            paced.transform(*each).assign(user=at) for at, each in enumerate(requests)
        )
        counts = paced.counts().query("limit > 0")
        met = (counts.served / counts.limit).groupby(counts.rule)
        lists = {"together": rerank(arrays[users], train=past, **aim, **rules), "singly": served}
        found = evaluate(lists, held, train=past, groups=shop.sellers).metrics.set_index("system")
        times = [
            [best_time(1, model.transform, *each) for model in (paced, unpaced)]
            for each in requests
        ]
        ms, unpaced_ms = 1000 * np.median(times, axis=0)
        yield {
            **{"given": given, "users": users, "least_floor": met.min()["at_least"]},
            **{"most_floor": met.max()["at_least"], "most_cap": met.max()["at_most"]},
            "under_cap_0": paced.counts().query("limit == 0").served.sum(),
            **{key: found[key].singly / found[key].together for key in ("ndcg", "items_hit")},
            **{"ms": ms, "over_unpaced": ms / unpaced_ms},
        }


def floors(shop: Shop) -> Iterator[Row]:
    """Give a new seller 1% of the places, among synthetic users and items in two sizes."""
    for users in 20_000, 200_000:
        rng, items = np.random.default_rng(0), users // 10
        ids = (rng.integers(items, size=(users, 1)) + np.arange(100) * 7) % items
        scores = np.sort(rng.lognormal(size=ids.shape))[:, ::-1]
        sellers = np.append(np.arange(items) % 50, np.full(items // 10, 50))
        rules: Row = {"groups": pd.Series(sellers), "limits": [{"group": 50, "at_least": "1%"}]}
        seconds = best_time(2, partial(rerank, (ids, scores), N, **rules))
        tracemalloc.start()
        rerank((ids, scores), N, **rules)
        yield {
            "users": users,
            "new_items": items // 10,
            "s": seconds,
            "mb": tracemalloc.get_traced_memory()[1] / 1e6,
        }
        tracemalloc.stop()


def main() -> None:
    parts = {work.__name__: work for work in (trend, rules, singly, floors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--sellers", type=Path)
    parser.add_argument("--skip-anonymous", action="store_true")
    args = parser.parse_intermixed_args()
    data = read_interactions(args.orders, skip_anonymous=args.skip_anonymous)
    made_up = pd.Series(np.random.default_rng(0).zipf(1.5, len(data.items)) % 40, data.items)
    shop = Shop(data, read_memberships(args.sellers or made_up))
    warnings.filterwarnings("ignore", "Test |The lists of")
    with threadpool_limits(1):
        for name in args.parts or parts:
            table = pd.DataFrame(parts[name](shop))
            print(f"\n{name}\n{table.to_string(float_format='{:.4g}'.format)}", flush=True)


if __name__ == "__main__":
    main()
