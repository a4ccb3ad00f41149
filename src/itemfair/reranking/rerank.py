"""Making anyone's recommendation lists more even. This is our extension."""

import warnings
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Sparse, entry_rows
from itemfair.data.ids import positions
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.evaluation.matching import Split
from itemfair.limits import check_list_length
from itemfair.metrics.ranking import held
from itemfair.reading.groups import as_memberships
from itemfair.reading.lists import read_lists
from itemfair.reranking.balancing import Partition, Penalty, balance, check_depth
from itemfair.reranking.budget import Search, check_budget
from itemfair.reranking.candidates import check_scores


def rerank(
    candidates: Any,
    n: int = 20,
    strength: float = 0.1,
    scale: str = "user",
    groups: Any = None,
    *,
    power: int = 1,
    max_loss: float | None = None,
    train: Any = None,
    validation: Any = None,
) -> pd.DataFrame:
    """Choose n candidates for each user, to maximise Σ score − strength · Σ_items e·ln e.

    Here e is the number of lists that hold the item. A concave welfare over exposure is due to
    Antikacioglu and Ravi (2017) and Do et al. (2021).

    Args:
        candidates: a DataFrame or file of user, item, and rank or score; or a pair of users × depth
            arrays (ids, scores), best first. Give each user ten times n or more.
        scale: "user" divides scores by the mean of the user's plain list, "all" by that of all
            plain lists, and "none" takes them as given.
        groups: each item's one seller, author or genre. Exposure is then evened out across groups,
            in proportion to the number of items that this gives them.
        power: 2 or 3 raises the scaled scores to that power, which spares the first places.
        max_loss: a share of NDCG on `validation`, such as 0.02. Strength, scale and power are then
            chosen for the evenest lists within it.
        train: the interactions that the candidates were made from. A budget needs them. They also
            give arrays their ids; without, `groups` and the result go by position.
        validation: with `max_loss`, others that were held out.

    Returns:
        The columns user, item, score and rank, with each list in order of score. Its `attrs` hold
        strength, scale, power, the certified `gap`, and with a budget `validation_loss`.
    """
    check_list_length(n)
    budget = max_loss is not None or validation is not None
    if budget and any(part is None for part in (max_loss, train, validation)):
        raise ItemfairError("A budget needs max_loss, train and validation. Give all, or none.")
    penalty, facts = Penalty(strength, scale, power), {}
    offers = read_lists(candidates)
    if max_loss is not None:
        check_budget(max_loss)
        offers, relevant = _with_validation(offers, Split.of(train, validation), n)
    elif train is not None:
        offers = Split.of(train, train).locate(offers)[0]
    check_scores(offers)
    parts = None if groups is None else _partition(as_memberships(groups), offers)
    check_depth(len(offers.columns) / len(offers.users), n, "Give ten times as many, or more.")
    if max_loss is not None:
        search = Search(offers, relevant, n, parts)
        if not search.plain.ndcg:
            raise ItemfairError(
                "The plain lists hold no validation item, so no loss can be measured. Make the "
                "candidates with a model that was fitted on the training data alone."
            )
        attempt = search.within(max_loss)
        penalty, facts = attempt.penalty, {"validation_loss": attempt.loss}

    result = balance(offers, n, penalty, parts)
    filled = result.lists >= 0
    columns = {
        "user": offers.users.repeat(filled.sum(axis=1)),
        "item": offers.items[result.lists[filled]],
        "score": result.scores[filled],
        "rank": filled.cumsum(axis=1)[filled],
    }
    table = pd.DataFrame(columns, copy=False)
    facts = asdict(penalty) | {"gap": result.gap} | facts
    table.attrs = {key: np.asarray(value).item() for key, value in facts.items()}  # for Parquet
    return table


def _partition(memberships: pd.Series, offers: Lists) -> Partition:
    keys = memberships.index.unique()
    if offers.positional and (positions(keys, pd.RangeIndex(len(keys))) < 0).any():
        warnings.warn(
            "Arrays hold the items' positions, but the groups' items are not 0, 1, 2 and so on. If "
            "they are ids, pass `train`, which says what the positions stand for.",
            ItemfairWarning,
            stacklevel=3,
        )
    return Partition.read(memberships, offers.items, count_all=True)[0]


def _with_validation(offers: Lists, data: Split, n: int) -> tuple[Lists, Sparse]:
    """Return the candidates with their ids, and the validation entries as `Search` takes them."""
    if seen := np.count_nonzero(held(data.place(offers, n).top, data.train)):
        warnings.warn(
            f"The plain lists hold {seen:,} items that their users have already seen. They stay "
            "candidates; remove them first unless users choose items again.",
            ItemfairWarning,
            stacklevel=3,
        )
    offers, rows, columns = data.locate(offers)
    places = np.full(len(data.items), -1)
    places[columns[columns >= 0]] = np.flatnonzero(columns >= 0)
    others = np.flatnonzero(places < 0)
    places[others] = len(columns) + np.arange(len(others))
    own = data.relevant[rows[rows >= 0]]
    entries = np.flatnonzero(rows >= 0)[entry_rows(own)], places[own.indices]
    return offers, sparse.csr_array((own.data, entries), (len(rows), len(columns) + len(others)))
