"""Scoring anyone's lists against held-out data."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import entry_rows, keep_entries, popularity
from itemfair.capacity import check_list_length
from itemfair.data.catalogue import Catalogue
from itemfair.data.containers import is_by_user
from itemfair.data.groups import Groups
from itemfair.data.ids import extended, positions
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError, ItemfairWarning, prefixed
from itemfair.evaluation import breakdown
from itemfair.evaluation.breaches import COLUMNS, find_breaches
from itemfair.evaluation.comparing import differences, on_their_own
from itemfair.evaluation.counts import check_lists, count_in_data, data_notes
from itemfair.evaluation.matching import Placed, Split
from itemfair.metrics.lists import Outcome
from itemfair.reading.catalogue import match_catalogue
from itemfair.reading.interactions import read_pairs
from itemfair.reading.lists import BY_NAME, read_lists


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What `evaluate` found. Every table has the column `system`.

    Attributes:
        metrics: a row for each system, with its differences from the first and what was counted.
        items: a row for each system and item.
        groups: a row for each system and group; without groups, the same as `popularity`.
        popularity: a row for each system and third of the items by popularity.
        breaches: a row for each breach of a rule, if rules were given.
        n: how many places of each list were judged.
        notes: what needs care in reading, in sentences.
    """

    metrics: pd.DataFrame
    items: pd.DataFrame
    groups: pd.DataFrame
    popularity: pd.DataFrame
    breaches: pd.DataFrame
    n: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"Evaluation of the first {self.n}:\n{self.metrics.set_index('system').round(4).T}"


def evaluate(
    lists: Any,
    test: Any,
    *,
    train: Any,
    n: int = 20,
    groups: Any = None,
    catalogue: Any = None,
    max_per_group: int | None = None,
    limits: Any = None,
    exclude: Any = None,
) -> Evaluation:
    """Score recommendation lists for accuracy, and for how they treat the items.

    Args:
        lists: a DataFrame or file of user, item, and rank or score; a mapping from users to their
            items; implicit's (ids, scores), with a row for each user of `train`; or a mapping from
            the names of systems to any of these.
        test: the held-out interactions, as a file or anything that `fit` takes. Entries above 0
            are relevant, and a user who has some but no list scores 0. Systems that have no user
            in common are each judged on their own users.
        train: the interactions that the lists were made from. With times, young items are reported.
        n: how many places of each list to judge.
        groups: each item's seller, author or genre, as a mapping, Series, DataFrame or file. Its
            items join the catalogue, even if nobody chose them.
        catalogue: further items, as a sequence of ids, a DataFrame or a file.
        max_per_group, limits, exclude: rules to check, as `rerank` takes them.
    """
    check_list_length(n)
    named = isinstance(lists, Mapping) and not is_by_user(lists)
    if not (systems := lists if named else {"lists": lists}):
        raise ItemfairError("The mapping of systems is empty. Give the lists of at least one.")
    data, read = Split.of(read_pairs(train, times=True), read_pairs(test)), {}
    for name, source in systems.items():
        with prefixed(f"{name}: " * named):
            read[name] = read_lists(source, flag=BY_NAME)
    rules = {"max_per_group": max_per_group, "limits": limits, "exclude": exclude}
    offered = reduce(extended, (each.items for each in read.values()))
    matched = match_catalogue(data.items, offered, catalogue=catalogue, groups=groups, **rules)
    result = score_lists(read, data, matched, n, named)
    for note in result.notes:
        warnings.warn(note, ItemfairWarning, stacklevel=2)
    return result


def score_lists(
    systems: Mapping[Any, Lists], data: Split, catalogue: Catalogue, n: int, named: bool = True
) -> Evaluation:
    """Do the work of `evaluate`. `named` puts a system's name before its notes and errors."""
    data = data.including(catalogue.listed)
    ruled = catalogue.rules or catalogue.given.keys() & {"limits", "exclude"}
    placed, breaches = [], []
    for name, lists in systems.items():
        with prefixed(prefix := f"{name}: " * named):
            lists = data.locate(lists)[0]
            placed.append((prefix, data.place(lists, n)))
        if ruled:
            breaches.append(find_breaches(lists.keep(lists.ranks <= n), catalogue))
    rows, tables, notes = _judge(placed, data, n, catalogue.on(data.items).groups)
    for row, found in zip(rows, breaches, strict=False):
        row |= {"breaches": len(found), "unknown_in_rules": len(catalogue.unknown)}
    counts = {"items_hit": int, "hits": int}
    tables["metrics"] = [pd.DataFrame([row]).astype(counts) for row in rows]
    tables["breaches"] = breaches or [pd.DataFrame(columns=COLUMNS)] * len(systems)
    joined = {kind: _joined(list(systems), parts) for kind, parts in tables.items()}
    return Evaluation(**joined, n=int(n), notes=(*notes, *catalogue.notes()))


def _judge(
    systems: list[tuple[str, Placed]], data: Split, n: int, groups: Groups | None
) -> tuple[list[dict[str, Any]], dict[str, list[pd.DataFrame]], list[str]]:
    """Return each system's row of metrics and its tables, and the notes on all."""
    counts, thirds = popularity(data.train), breakdown.by_popularity(data.train)
    new = np.bincount(data.train.indices, minlength=len(data.items)) == 0
    labels = _labels(data).assign(popularity_group=thirds.names[thirds.shares.indices], new=new)
    if (young := data.young()) is not None:
        labels["young"] = young
    shared = count_in_data(data, data.relevant)
    notes, rows, first = data_notes(data, shared), [], None
    tables: dict[str, list[pd.DataFrame]] = {"items": [], "groups": [], "popularity": []}
    apart = on_their_own([placed.lengths > 0 for _, placed in systems])
    for (prefix, placed), alone in zip(systems, apart, strict=True):
        relevant, in_data = data.relevant, shared
        if alone:
            relevant = keep_entries(relevant, (placed.lengths > 0)[entry_rows(relevant)])
            in_data = count_in_data(data, relevant)
            notes.append(
                f"{prefix}It shares no user with another system, as in an A/B test. So it is "
                f"judged on its own {in_data['test_users']:,} of the {shared['test_users']:,} test "
                "users, and compared unpaired."
            )
        outcome = Outcome(placed.top, relevant, counts, data.history)
        counted, doubts = check_lists(placed, data, outcome.tested, n)
        notes += [prefix + doubt for doubt in doubts]
        row: dict[str, Any] = outcome.scores()
        if groups is not None:
            row |= breakdown.of_groups(outcome, groups)
        row |= breakdown.of_new_items(outcome, new)
        if young is not None:
            row |= breakdown.of_young_items(outcome, young)
        if data.keeps_repeats or shared["test_in_train"]:
            row |= breakdown.of_reorders(outcome, data.chosen)
        if len(systems) > 1:
            row |= differences(outcome, first := first or outcome, data.users)
        rows.append(row | in_data | counted)
        tables["items"].append(labels.join(breakdown.item_table(outcome)))
        tables["popularity"].append(breakdown.group_table(outcome, thirds))
        tables["groups"].append(breakdown.group_table(outcome, groups or thirds))
    return rows, tables, notes


def _joined(names: list[Any], tables: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True)
    table.insert(0, "system", pd.Series(names).repeat(list(map(len, tables))).array)
    return table


def _labels(data: Split) -> pd.DataFrame:
    """Return the items' ids, and their names if any has one."""
    labels = pd.DataFrame({"item": data.items})
    if data.names:
        names = np.full(len(data.items), "", dtype=object)
        names[positions(pd.Index(list(data.names)), data.items)] = list(data.names.values())
        labels["name"] = names
    return labels
