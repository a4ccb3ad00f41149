"""From a user's candidates, data and rules, which have ids, to a `Problem`, which has positions."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Sparse, entry_rows, popularity
from itemfair.capacity import require_memory
from itemfair.data.ids import comparable, examples, new_ids, positions
from itemfair.data.lists import Lists
from itemfair.data.rules import Partition
from itemfair.errors import ItemfairError
from itemfair.evaluation.matching import Split
from itemfair.reading.groups import check_same_ids, read_groups
from itemfair.reading.rules import GivenRules
from itemfair.reranking.candidates import by_score, find_masks, only, refuse_distances, without
from itemfair.reranking.options import RerankOptions
from itemfair.reranking.problem import Problem


def read_problem(
    candidates: Lists,
    settings: RerankOptions,
    train: Any = None,
    validation: Any = None,
    *,
    ours: bool = False,
) -> tuple[Problem, Sparse | None]:
    """Return the problem, and any validation entries as `Validation` takes them.

    The catalogue is the candidates' items, followed by those of `train`, the groups and the rules.
    `ours` says that we made the candidates and the split, so that their ids need no check.
    """
    given = settings.contents()
    memberships = given.get("groups")
    rules = GivenRules.read(settings.max_per_group, given.get("limits"), given.get("exclude"))
    require_memory(
        200 * len(candidates.items),
        f"Pricing {len(candidates.items):,} items",
        "Number the items from 0, with no gaps.",
    )
    refuse_distances(candidates)
    data = None if train is None else Split.of(train, train if validation is None else validation)
    if data:
        if validation is not None and not ours:
            data.place(candidates, settings.n)  # which stops if they cannot be judged
        candidates = data.locate(candidates)[0]
    items = extended(candidates.items, data.given.items) if data else candidates.items
    if memberships is not None:
        _check_groups(candidates, memberships.index.unique(), items)
        items = extended(items, memberships.index)
    items = extended(items, rules.new_items)
    if len(rules.exclude) and (
        (positions(rules.exclude, items) >= 0).any()
        or (not data and _could_be_items(rules.exclude, candidates))
    ):
        items = extended(items, rules.exclude)  # later users may have them as candidates
    groups = None if memberships is None else _partition(memberships, items, candidates)

    candidates = by_score(replace(candidates, items=items))
    history = seen = counts = relevant = None
    if data:
        history = rows_of(data.chosen, data.users, data.items, candidates)[:, : len(items)]
        if data.chosen is not data.train and not settings.keep_seen:  # a dislike is seen too
            seen = rows_of(data.train, data.users, data.items, candidates)[:, : len(items)]
            candidates = without(candidates, seen)
        counts = np.append(popularity(data.train), 0)[positions(items, data.items)]
        if validation is not None:
            relevant = rows_of(data.relevant, data.users, data.items, candidates)
    problem = problem_of(candidates, settings.n, history, counts, keep_seen=settings.keep_seen)
    return replace(problem, groups=groups, rules=rules.on(items, groups), seen=seen), relevant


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


def extended(items: pd.Index, ids: pd.Index) -> pd.Index:
    """Append the ids that are not among the items. Numbers stay numbers, and text stays text."""
    if not len(others := new_ids(ids.unique(), items)):
        return items
    return items.append(comparable(others, items)[0])


def rows_of(X: Sparse, users: pd.Index, items: pd.Index, lists: Lists) -> Sparse:
    """Put a matrix with these ids on the rows and columns of some lists. Other items come last."""
    rows, columns = positions(lists.users, users), positions(items, lists.items)
    others = np.flatnonzero(columns < 0)
    columns[others] = len(lists.items) + np.arange(len(others))
    own = X[rows[rows >= 0]]
    entries = np.flatnonzero(rows >= 0)[entry_rows(own)], columns[own.indices]
    return sparse.csr_array((own.data, entries), (len(rows), len(lists.items) + len(others)))


def _could_be_items(ids: pd.Index, candidates: Lists) -> bool:
    """Text is no position in an array, and a number is no id where all ids are words."""
    numbers = pd.to_numeric(ids.astype(str), errors="coerce").notna()
    if candidates.positional or not numbers.all():
        return bool(numbers.any()) or not candidates.positional
    return bool(pd.to_numeric(candidates.items.astype(str), errors="coerce").notna().any())


def _check_groups(candidates: Lists, listed: pd.Index, items: pd.Index) -> None:
    """The groups' items join the catalogue, so check first that their ids are of the same kind."""
    if candidates.positional and (positions(listed, pd.RangeIndex(len(listed))) < 0).any():
        offered = items[np.bincount(candidates.columns, minlength=len(items)) > 0]
        if (missing := positions(offered, listed) < 0).any():
            raise ItemfairError(
                "Arrays hold the items' positions, but the groups lack some, such as "
                f"{examples(offered[missing])}. If the groups go by id, pass `train`, which says "
                "what the positions stand for. Otherwise list each, with None for no group."
            )
    check_same_ids(listed, items, "groups")


def _partition(memberships: pd.Series, items: pd.Index, candidates: Lists) -> Partition:
    groups = Partition.of(read_groups(memberships, items), items)
    if (groups.labels[: len(candidates.items)] == groups.rest).all():
        raise ItemfairError(
            f"None of the items has a group. Their ids look like {examples(items)}, and those with "
            f"groups like {examples(memberships.index)}. Use the same ids in both."
        )
    return groups
