"""Choosing the rank of a PCA's lists, on a part of its training data that is held out."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from itemfair.arrays import Array, has_history, positive
from itemfair.data.interactions import Interactions
from itemfair.data.splits import hold_out_entries
from itemfair.methods.base import Recommender
from itemfair.methods.most_popular import MostPopular
from itemfair.metrics.ranking import ndcg

# One fit serves each stage. A higher one is slower, and is tried only if it may gain.
_STAGES = (1, 2, 4, 8, 16, 32, 64, 128), (256,), (512,), (1024,), (2048,)
_HELD_OUT, _MOST_USERS, _LENGTH = 0.1, 3000, 20
_MARGIN = 2e-4  # of NDCG. Within it the lower rank wins, so that round-off chooses none.


def choose_list_rank(
    data: Interactions, fits: Callable[[Interactions, Sequence[int]], Iterable[Recommender]]
) -> int:
    """Return the power of two, up to half the full rank, whose lists find most of what is held out.

    `fits` yields a model for each of some ranks.
    """
    rng = np.random.default_rng(0)
    kept, held = hold_out_entries(data.matrix, _HELD_OUT, rng)
    held, train = positive(held), Interactions(kept, data.users, data.items)
    users = rng.permutation(np.flatnonzero(has_history(kept) & has_history(held)))[:_MOST_USERS]
    if len(users) == 0 or not (kept.data > 0).any():
        return 1

    def accuracy(model: Recommender) -> float:
        lists: Array = model.top_n(users, _LENGTH)[0]
        return float(ndcg(lists, held[users]).mean())

    popular = accuracy(MostPopular().fit(train))
    scores: dict[int, float] = {}
    for stage in _STAGES:
        if not (ranks := [rank for rank in stage if rank <= max(min(kept.shape) // 2, 1)]):
            break
        scores |= dict(zip(ranks, map(accuracy, fits(train, ranks)), strict=True))
        if max(scores.values()) > max(scores[ranks[-1]], popular) + _MARGIN:
            break
    return next(rank for rank, score in scores.items() if score >= max(scores.values()) - _MARGIN)
