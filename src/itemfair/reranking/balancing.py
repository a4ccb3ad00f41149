"""Even lists from candidates, for a given strength. Users and items are positions."""

import warnings
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.data.ids import examples, positions, sorted_codes
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.limits import require_memory
from itemfair.reading.groups import as_memberships, read_groups
from itemfair.reranking.candidates import SCALES, by_score, scaled, take
from itemfair.solvers.balance import first_entries, solve

GAP = 0.0009  # of the plain lists' total score
_PRICE_GAP = 0.01  # of the strength, for each place: it binds where the scores vary little


@dataclass(frozen=True)
class Penalty:
    """How hard to pull toward even exposure, and how `scaled` treats the scores."""

    strength: float
    scale: str = "user"
    power: int = 1

    def __post_init__(self) -> None:
        if not (isinstance(self.strength, Real) and 0 <= self.strength < np.inf):
            raise ItemfairError(
                f"strength must be a finite number of at least 0, not {self.strength!r}."
            )
        if not (isinstance(self.scale, str) and self.scale in SCALES):
            raise ItemfairError(f"scale must be one of {', '.join(SCALES)}, not {self.scale!r}.")
        if not (isinstance(self.power, Integral) and self.power in (1, 2, 3)):
            raise ItemfairError(f"power must be 1, 2 or 3, not {self.power!r}.")


@dataclass(frozen=True, eq=False)
class Partition:
    """Each item's group, as a position, and each group's number of items."""

    labels: Array
    sizes: Array

    @classmethod
    def read(
        cls, source: Any, items: pd.Index, *, count_all: bool = False
    ) -> tuple[Self, pd.Index]:
        """Read what `read_groups` takes, and return the groups' names too.

        With `count_all`, a group's size counts every item that the source gives it.
        """
        memberships = as_memberships(source)
        groups = read_groups(memberships, items)
        if (several := np.diff(groups.shares.indptr) > 1).any():
            raise ItemfairError(
                f"Re-ranking needs each item in one group, but {several.sum():,} are in several, "
                f"such as {examples(items[several])}. Keep one group for each, such as the first."
            )
        sizes = np.bincount(groups.shares.indices)
        if count_all:
            whole = read_groups(memberships, sorted_codes(memberships.index.to_series())[1])
            counts = np.append(np.bincount(whole.shares.indices), 0)
            sizes = np.maximum(sizes, counts[positions(groups.names, whole.names)])
        return cls(groups.shares.indices, sizes), groups.names


@dataclass(frozen=True, eq=False)
class Balance:
    """Re-ranked lists.

    Attributes:
        lists: users × n items, in order of score and padded with −1.
        scores: the candidates' scores for them.
        prices: what each item's score is charged. With the scale `user` that is the scaled score;
            otherwise it is the score as given, raised to the power.
        gap: the most by which any lists could beat these, over the plain lists' total score.
    """

    lists: Array
    scores: Array
    prices: Array
    gap: float


def balance(
    candidates: Lists, n: int, penalty: Penalty, groups: Partition | None = None
) -> Balance:
    """Maximise Σ score − strength · Σ e·ln(e / size), where e is an item's or group's exposure."""
    candidates = by_score(candidates)
    indptr, columns, items = candidates.indptr, candidates.columns, len(candidates.items)
    assert candidates.scores is not None
    require_memory(
        100 * items, f"Pricing {items:,} items", "Number the items from 0, with no gaps."
    )
    chosen, prices, gap = first_entries(indptr, n), np.zeros(items), 0.0
    if penalty.strength and len(columns):
        scores, divisors = scaled(indptr, candidates.scores, n, penalty.scale, penalty.power)
        unit = 1.0 if penalty.scale == "user" else divisors[0]
        strength = float(penalty.strength) / (unit if penalty.scale == "none" else 1)
        if not strength <= 1e6:
            raise ItemfairError(
                f"A strength of {penalty.strength:g} is over a million times the mean score. Lower "
                "it: a tenth of the mean score is a fair start, and twice it leaves little to gain."
            )
        places = np.count_nonzero(chosen >= 0)
        total = float(take(scores, chosen, 0).sum(dtype=np.float64)) or places
        tolerance = min(GAP * total, max(_PRICE_GAP * strength * places, 1e-9 * total))
        sizes = groups.sizes if groups else np.ones(items, np.int64)
        members = groups.labels.astype(np.int32)[columns] if groups else columns
        solution = solve(
            indptr, members, scores, sizes, n, strength, tolerance, _turns(candidates.users)
        )
        chosen, gap = solution.chosen, (solution.bound - solution.value) / total
        prices = unit * (solution.prices[groups.labels] if groups else solution.prices)
        if gap > GAP:
            warnings.warn(
                f"The lists are certified only to {gap:.2%} of the plain lists' total score, "
                "because the penalty dwarfs the scores. Lower the strength.",
                ItemfairWarning,
                stacklevel=3,
            )
    return Balance(take(columns, chosen), take(candidates.scores, chosen, -np.inf), prices, gap)


def at_prices(
    candidates: Lists, n: int, penalty: Penalty, prices: Array, fitted_n: int
) -> tuple[Array, Array]:
    """Return each user's best n after paying `balance`'s prices, and their scores.

    A list depends on no other user's. `fitted_n` is the length for which the prices were found.
    """
    candidates = by_score(candidates)
    indptr, columns = candidates.indptr, candidates.columns
    assert candidates.scores is not None
    chosen = first_entries(indptr, n)
    if len(columns):
        scores, divisors = scaled(indptr, candidates.scores, fitted_n, "user", penalty.power)
        charges = prices[columns] / (1 if penalty.scale == "user" else divisors[candidates.rows])
        net = replace(candidates, columns=candidates.ranks - 1, scores=scores - charges)
        places = np.sort(by_score(net).top(chosen.shape[1]).view(np.uint32))  # padding goes last
        chosen = np.where(chosen >= 0, indptr[:-1, None] + places, -1)
    return take(columns, chosen), take(candidates.scores, chosen, -np.inf)


def check_depth(depth: float, n: int, remedy: str) -> None:
    """Warn if users have so few candidates that the lists can hardly change."""
    if depth < 2 * n:
        warnings.warn(
            f"Users have {depth:,.4g} candidates on average, which is too few to make lists of "
            f"{n:,} much more even. {remedy}",
            ItemfairWarning,
            stacklevel=3,
        )


def _turns(users: pd.Index) -> Array:
    """Order sorted ids so that "9" precedes "10": a file's users then take turns as a frame's."""
    lengths = users.str.len() if users.inferred_type == "string" else np.zeros(len(users))
    return np.argsort(np.asarray(lengths), kind="stable")
