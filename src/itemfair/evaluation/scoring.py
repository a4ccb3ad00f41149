"""Scoring anyone's lists against held-out data."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import Array, popularity, with_values
from itemfair.data.ids import examples, positions
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.evaluation.breakdown import by_popularity, group_gini, group_table, item_table
from itemfair.evaluation.matching import Placed, Split
from itemfair.limits import check_list_length
from itemfair.metrics.exposure import long_tail
from itemfair.metrics.intervals import mean_interval
from itemfair.metrics.lists import Outcome
from itemfair.metrics.ranking import held
from itemfair.reading.groups import read_groups
from itemfair.reading.lists import BY_NAME, read_lists

PAIRED = ("ndcg", "recall", "tail_recall")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What `evaluate` found. Every table has the column `system`.

    Attributes:
        metrics: a row for each system, with its differences from the first and what was counted.
        items: a row for each system and item.
        groups: a row for each system and group; without groups, the same as `popularity`.
        popularity: a row for each system and third of the items by popularity.
        n: how many places of each list were judged.
        notes: what needs care in reading, in sentences.
    """

    metrics: pd.DataFrame
    items: pd.DataFrame
    groups: pd.DataFrame
    popularity: pd.DataFrame
    n: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"Evaluation of the first {self.n}:\n{self.metrics.set_index('system').T.round(4)}"


def evaluate(lists: Any, test: Any, *, train: Any, n: int = 20, groups: Any = None) -> Evaluation:
    """Score recommendation lists for accuracy, and for how they treat the items.

    Args:
        lists: a DataFrame or file of user, item, and rank or score; implicit's (ids, scores), with
            a row for each user of `train`; or a mapping from the names of systems to such lists.
        test: the held-out interactions, as a file or anything that `fit` takes. Entries above 0
            are relevant, and a user who has some but no list scores 0.
        train: the interactions that the lists were made from.
        n: how many places of each list to judge.
        groups: each item's seller, author or genre, as a mapping, Series, DataFrame or file.
    """
    check_list_length(n)
    systems = lists if isinstance(lists, Mapping) else {"lists": lists}
    if not systems:
        raise ItemfairError("The mapping of systems is empty. Give the lists of at least one.")
    data = Split.of(train, test)
    counts, thirds = popularity(data.train), by_popularity(data.train)
    own = None if groups is None else read_groups(groups, data.items)
    labels = _labels(data).assign(popularity_group=thirds.names[thirds.shares.indices])
    shared, notes = _check_data(data)

    rows, samples = [], []
    tables: dict[str, list[pd.DataFrame]] = {"items": [], "groups": [], "popularity": []}
    for name, source in systems.items():
        prefix = f"{name}: " * (systems is lists)
        with _prefixed(prefix):
            placed = data.place(read_lists(source, flag=BY_NAME), n)
        outcome = Outcome(placed.top, data.relevant, counts)
        counted, doubts = _check_lists(placed, data, n)
        notes += [prefix + doubt for doubt in doubts]
        row = {"system": name, **outcome.scores()}
        if own is not None:
            row["group_gini"] = group_gini(outcome, own)
        if len(systems) > 1:
            samples.append(_samples(outcome))
            row |= _differences(samples[-1], samples[0])
        rows.append(row | shared | counted)
        found = {"items": labels.join(item_table(outcome))}
        found["popularity"] = group_table(outcome, thirds)
        found["groups"] = found["popularity"].copy() if own is None else group_table(outcome, own)
        for kind, table in found.items():
            table.insert(0, "system", [name] * len(table))
            tables[kind].append(table)

    for note in notes:
        warnings.warn(note, ItemfairWarning, stacklevel=2)
    joined = {kind: pd.concat(parts, ignore_index=True) for kind, parts in tables.items()}
    metrics = pd.DataFrame(rows).astype({"items_hit": int})
    return Evaluation(metrics, **joined, n=int(n), notes=tuple(notes))


@contextmanager
def _prefixed(prefix: str) -> Iterator[None]:
    try:
        yield
    except ItemfairError as error:
        raise ItemfairError(f"{prefix}{error}") from None


def _labels(data: Split) -> pd.DataFrame:
    """Return the items' ids, and their names if any has one."""
    labels = pd.DataFrame({"item": data.items})
    if data.names:
        names = np.full(len(data.items), "", dtype=object)
        names[positions(pd.Index(list(data.names)), data.items)] = list(data.names.values())
        labels["name"] = names
    return labels


def _samples(outcome: Outcome) -> dict[str, Array]:
    """Return, for each metric in PAIRED, a number for each test user whose mean is the metric.

    Tail recall is a ratio of sums, so its numbers are its linearisation (the delta method).
    """
    relevant, tail = outcome.relevant, long_tail(outcome.popularity)
    tested = np.diff(relevant.indptr) > 0
    wanted = (with_values(relevant, np.ones(relevant.nnz)) @ tail)[tested]
    found = (outcome.hits & tail[outcome.lists]).sum(axis=1)[tested]
    mean = wanted.mean() or np.nan
    ratio = found.mean() / mean
    samples = {key: outcome.each_user(key) for key in ("ndcg", "recall")}
    return samples | {"tail_recall": ratio + (found - ratio * wanted) / mean}


def _differences(samples: dict[str, Array], first: dict[str, Array]) -> dict[str, float]:
    return {
        f"{key}_difference{end}": float(value)
        for key in PAIRED
        for end, value in zip(
            ("", "_low", "_high"), mean_interval(samples[key] - first[key]), strict=True
        )
    }


def _check_data(data: Split) -> tuple[dict[str, Any], list[str]]:
    """Count what needs care in train and test, and say it."""
    tested = np.diff(data.relevant.indptr) > 0
    new = np.count_nonzero(tested & (np.diff(data.train.indptr) == 0))
    both = with_values(data.train, np.ones(data.train.nnz, bool)).multiply(data.relevant).nnz
    notes = {
        f"Test users with no history in the training data: {new:,} of {tested.sum():,}.": new,
        f"Test entries that are also in the training data: {both:,} of {data.relevant.nnz:,}. They "
        "count as hits to be had; unless users choose items again, the split leaks.": both,
        f"Test entries left out, as their value is not above 0: {data.ignored:,}.": data.ignored,
    }
    counts = {"test_users": tested.sum(), "users_without_history": new, "test_in_train": both}
    return counts, [note for note, count in notes.items() if count]


def _check_lists(placed: Placed, data: Split, n: int) -> tuple[dict[str, Any], list[str]]:
    """Count what needs care in one system's lists, and say it."""
    lengths, users, items = placed.lengths, placed.unknown_users, placed.unknown_items
    tested = np.diff(data.relevant.indptr) > 0
    unserved = np.count_nonzero(tested & (lengths == 0))
    short = np.count_nonzero((lengths > 0) & (lengths < n))
    seen = np.count_nonzero(held(placed.top, data.train))
    notes = {
        f"Test users with no list: {unserved:,} of {tested.sum():,}. They score 0.": unserved,
        f"Lists shorter than {n:,}: {short:,}. The longest has {lengths.max():,} items.": short,
        f"Listed items that the user has already seen: {seen:,}. They keep their places.": seen,
        f"Users in neither train nor test: {len(users):,}, such as {examples(users)}. Their lists "
        "were left out.": len(users),
        f"Listed items in neither train nor test: {len(items):,}, such as {examples(items)}. They "
        "count as misses.": len(items),
    }
    counts = {
        "lists": np.count_nonzero(lengths),
        "users_without_list": unserved,
        "short_lists": short,
        "seen_items": seen,
        "unknown_users": len(users),
        "unknown_items": len(items),
    }
    return counts, [note for note, count in notes.items() if count]
