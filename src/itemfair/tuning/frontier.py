"""Several re-rankers side by side, on anyone's candidates."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from itemfair.arrays import popularity
from itemfair.capacity import check_list_length
from itemfair.data.ids import extended, positions
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.evaluation.counts import check_lists, count_in_data, data_notes
from itemfair.evaluation.matching import Split
from itemfair.reading.catalogue import match_catalogue
from itemfair.reading.interactions import read_pairs
from itemfair.reading.lists import read_lists
from itemfair.registry import ALL, find_reranker, spelt_out
from itemfair.reranking.base import RerankMethod
from itemfair.reranking.inputs import matched_problem
from itemfair.reranking.options import OBJECTIVES, RerankOptions
from itemfair.tuning.curves import Ground, trace

_SHOWN = ["way", "max_loss", "loss", "items_hit", "hits", "recall", "ndcg_light", "gini"]


@dataclass(frozen=True, eq=False)
class Frontier:
    """What `frontier` found. Both tables begin with a row for the plain lists.

    Attributes:
        curves: a row for each re-ranker and each value of its knob.
        at_loss: a row for each re-ranker and each loss, with intervals over the users.
        rerankers: those that were swept, by their names in the column `way`.
        n: the length of the lists.
        notes: what needs care in reading, in sentences.
    """

    curves: pd.DataFrame
    at_loss: pd.DataFrame
    rerankers: dict[str, RerankMethod]
    n: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        rows = self.at_loss.sort_values("max_loss", kind="stable")[_SHOWN].round(4)
        return f"Frontier of lists of {self.n}:\n{rows.to_string(index=False)}"


def frontier(
    candidates: Any,
    test: Any,
    *,
    train: Any,
    n: int = 20,
    groups: Any = None,
    catalogue: Any = None,
    rerankers: Any = ALL,
    values: Mapping[str, Sequence[float]] | None = None,
    losses: Sequence[float] = (0.02, 0.05),
    keep_seen: bool = False,
) -> Frontier:
    """Sweep several re-rankers from mild to strong, and compare them at equal losses of NDCG.

    Args:
        candidates: each user's best items with their scores, in any form that `rerank` takes.
        test, train: as for `evaluate`. The re-rankers see `train`, and never `test`.
        n: the length of a list.
        groups: each item's one seller. Our objectives and P-MMF then balance the sellers.
        catalogue: further items, as for `evaluate`.
        rerankers: a list of keys such as "takers", names such as "module.Class", or subclasses of
            `RerankMethod` or their instances. "all" stands for the built-in ones. A mapping gives
            each a name of your choice. The others are compared with the first.
        values: for any re-ranker by name, the values of its knob in place of its own.
        losses: the shares of the plain lists' NDCG at which each curve is read.
        keep_seen: whether a list may hold an item that its user has in `train`.
    """
    check_list_length(n)
    ways, values = named_rerankers(rerankers), dict(values or {})
    check_sweeps(ways, values, losses)
    data = Split.of(read_pairs(train), read_pairs(test))
    lists = data.locate(read_lists(candidates))[0]
    data.place(lists, n)  # which stops if they cannot be judged
    items = extended(lists.items, data.given.items)
    matched = match_catalogue(items, catalogue=catalogue, groups=groups)
    problem, data = (
        matched_problem(lists, matched, n, data, keep_seen),
        data.including(matched.listed),
    )
    ground = Ground(
        *(problem, data.users, data.relevant, popularity(data.train), data.history),
        positions(problem.candidates.users, data.users),
        positions(problem.candidates.items, data.items),
        matched.on(data.items).groups,
    )
    curves, at_loss = trace(ground, ways, values, list(dict.fromkeys(losses)))

    notes = data_notes(data, count_in_data(data, data.relevant))
    notes += check_lists(data.place(problem.candidates, n), data, ground.plain.tested, n)[1]
    notes += [
        f"{row['title']} loses only {row['loss']:.1%} at its last value, so its row at "
        f"{100 * row['max_loss']:g}% shows that. Give it stronger values, or more candidates."
        for row in at_loss[~at_loss.reached].drop_duplicates("way").to_dict("records")
    ]
    for note in notes:
        warnings.warn(note, ItemfairWarning, stacklevel=2)
    counts = {"items_hit": int, "hits": int}
    return Frontier(curves.astype(counts), at_loss.astype(counts), ways, int(n), tuple(notes))


def named_rerankers(given: Any) -> dict[str, RerankMethod]:
    """Return an instance of each re-ranker, by its name."""
    if isinstance(given, Mapping):
        pairs = [(str(name), _instance(each)) for name, each in given.items()]
    else:
        listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        made = ((each, _instance(each)) for each in spelt_out(listed))
        pairs = [(each if isinstance(each, str) else way.key, way) for each, way in made]
    names = [name for name, _ in pairs]
    if not names or len({"plain", *names}) <= len(names):
        raise ItemfairError(
            f"Give at least one re-ranker, each with a name of its own other than 'plain'; these "
            f"have {names}. To compare settings of one, give a mapping from names to instances."
        )
    return dict(pairs)


def check_sweeps(
    ways: Mapping[str, RerankMethod], values: Mapping[str, Sequence[float]], losses: Any
) -> None:
    if unknown := [name for name in values if name not in ways]:
        raise ItemfairError(
            f"`values` names {unknown[0]!r}, but the re-rankers are {', '.join(ways)}. Use one of "
            "those names."
        )
    for name, way in ways.items():
        if not _are_numbers(own := values.get(name, way.values), np.inf):
            raise ItemfairError(
                f"The values to sweep for {name} must be a list of numbers from 0 up, not {own!r}. "
                "Set them in its class, as in `values = (0.1, 0.3, 1)`, or give `values`."
            )
    if not _are_numbers(losses, 1):
        raise ItemfairError(
            f"losses must be a list of shares from 0 up to 1, such as [0.02, 0.05], not {losses!r}."
        )


def _are_numbers(given: Any, below: float) -> bool:
    listed = list(given) if np.ndim(given) == 1 else []
    return bool(listed) and all(isinstance(x, Real) and 0 <= float(x) < below for x in listed)


def _instance(given: Any) -> RerankMethod:
    if isinstance(given, str) and given in OBJECTIVES:  # as `rerank` has it at a given strength
        return RerankOptions(objective=given).aim()[0]
    way = find_reranker(given) if isinstance(given, str) else given
    way = way() if isinstance(way, type) and issubclass(way, RerankMethod) else way
    if not isinstance(way, RerankMethod) or type(way) is RerankMethod:
        raise ItemfairError(
            f"{given!r} is not a re-ranker. Give a key such as 'takers', or a subclass of "
            "itemfair.RerankMethod."
        )
    return way
