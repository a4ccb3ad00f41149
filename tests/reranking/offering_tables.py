"""Small tables of candidates, and the oracles for them."""

import runpy
from itertools import combinations, product

import numpy as np
import pandas as pd
from helpers import ROOT

optimum = runpy.run_path(ROOT / "benchmarks/flow_program.py")["optimum"]
SMALL = "ignore:(Users have|There are too few users)"


def offers(rng, users=25, items=15, ties=False):
    """Return ragged candidates, whose scores favour the same items for everyone.

    Each user's last scores nearly 0, so the scores have a natural zero.
    """
    table = pd.DataFrame(product(range(users), range(items)), columns=["user", "item"])
    scores = (0.05 + rng.random(len(table))) * rng.lognormal(size=items)[table["item"]]
    table["score"] = np.ceil(2 * scores) if ties else scores
    table.loc[table["item"] == items - 1, "score"] = 0.001
    kept = rng.random(len(table)) < rng.uniform(0.1, 1.5, users)[table.user]
    return table[kept | (table["item"] == 0) | (table["item"] == items - 1)]


def plain(table, n):
    return table.sort_values(["user", "score"], ascending=[True, False]).groupby("user").head(n)


def pairs(lists):
    return list(zip(lists.user, lists["item"], strict=True))


def every_choice(table, n):
    """Yield the positions of the rows of every possible set of lists."""
    own = table.reset_index(drop=True).groupby("user").indices.values()
    for choice in product(*(combinations(rows, min(n, len(rows))) for rows in own)):
        yield np.concatenate(choice)


def rows_in(lists, table):
    """Return the positions of the lists' rows in the table."""
    index = pd.MultiIndex.from_frame(table[["user", "item"]])
    rows = index.get_indexer(pairs(lists))
    assert rows.min() >= 0 and len(set(rows)) == len(rows)
    return rows


def histories(rng, users, first_item=100):
    """Return training data with very unequal histories, of items that are no candidates."""
    counts = rng.integers(1, 12, users)
    rows = [(user, first_item + k) for user, count in enumerate(counts) for k in range(count)]
    known = [(users, item) for item in range(first_item)]  # one more user has all the others
    return pd.DataFrame(rows + known, columns=["user", "item"]), counts
