"""From candidates, data and a catalogue, which have ids, to a `Problem`, which has positions."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Sparse, entry_rows, popularity
from itemfair.data.catalogue import Catalogue
from itemfair.data.ids import examples, extended, positions
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError
from itemfair.evaluation.matching import Split
from itemfair.reranking.candidates import by_score, find_masks, only, refuse_distances, without
from itemfair.reranking.problem import Problem


def matched_problem(
    candidates: Lists, catalogue: Catalogue, n: int, data: Split | None, keep_seen: bool = False
) -> Problem:
    """Return the problem. Its items are the candidates', and then the rest of the catalogue."""
    refuse_distances(candidates)
    catalogue = catalogue.on(items := extended(candidates.items, catalogue.items))
    groups = catalogue.partition
    if groups and (groups.labels[: len(candidates.items)] == groups.rest).all():
        raise ItemfairError(
            f"None of the items has a group. Their ids look like {examples(items)}, and those with "
            f"groups like {examples(items[groups.labels != groups.rest])}. Use the same ids."
        )
    candidates = by_score(replace(candidates, items=items))
    history = seen = counts = None
    if data:
        history = rows_of(data.chosen, data.users, data.items, candidates)[:, : len(items)]
        if data.chosen is not data.train and not keep_seen:  # a dislike is seen too
            seen = rows_of(data.train, data.users, data.items, candidates)[:, : len(items)]
            candidates = without(candidates, seen)
        counts = np.append(popularity(data.train), 0)[positions(items, data.items)]
    problem = problem_of(candidates, n, history, counts, keep_seen=keep_seen)
    return replace(problem, groups=groups, rules=catalogue.rules, seen=seen)


def relevant_to(problem: Problem, data: Split) -> Sparse:
    """Return the held-out choices as `Validation` takes them."""
    return rows_of(data.relevant, data.users, data.items, problem.candidates)


def problem_of(
    candidates: Lists,
    n: int,
    history: Sparse | None = None,
    popularity: Any = None,
    *,
    keep_seen: bool = False,
) -> Problem:
    """Make a problem by position: order the candidates, and leave out masks and seen items."""
    candidates = without(by_score(candidates), None if keep_seen else history)
    if not len(candidates.columns):
        raise ItemfairError(
            "Every candidate is an item that its user already has. Give others, or allow these "
            "with keep_seen=True (--keep-seen)."
        )
    assert candidates.scores is not None
    if candidates.scores.min() < (mask_below := find_masks(candidates, n)):
        candidates = only(candidates, candidates.scores >= mask_below)
    return Problem(candidates, n, history, popularity, keep_seen=keep_seen, mask_below=mask_below)


def rows_of(X: Sparse, users: pd.Index, items: pd.Index, lists: Lists) -> Sparse:
    """Put a matrix with these ids on the rows and columns of some lists. Other items come last."""
    rows, columns = positions(lists.users, users), positions(items, lists.items)
    others = np.flatnonzero(columns < 0)
    columns[others] = len(lists.items) + np.arange(len(others))
    own = X[rows[rows >= 0]]
    entries = np.flatnonzero(rows >= 0)[entry_rows(own)], columns[own.indices]
    return sparse.csr_array((own.data, entries), (len(rows), len(lists.items) + len(others)))
