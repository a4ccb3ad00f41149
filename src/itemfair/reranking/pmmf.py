"""P-MMF (Xu et al., 2023), an online method for max-min fairness to providers."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from itemfair.arrays import Array
from itemfair.data.ids import ranks
from itemfair.reranking.base import RerankMethod
from itemfair.reranking.candidates import list_width, take
from itemfair.reranking.problem import Problem
from itemfair.reranking.scaling import Scaling
from itemfair.seeds import stream
from itemfair.solvers.balance import in_order

_SPENT = 1e6  # taken off the score of an item whose provider has no places left


@dataclass(frozen=True)
class PMMF(RerankMethod):
    """Maximise the mean score of a place + weight · the least of the providers' exposure / share.

    Users arrive once, in random order, and each takes the n best of score − the provider's price.
    Prices then take a step of gradient descent with momentum. They are projected so that the
    negative ones, weighted by share, sum to at least −weight.

    A provider is a group, or an item that has none. Its share is its part of the items that are
    anyone's candidate, since no weight could raise the exposure of the others.

    Attributes:
        step: what one place adds to a price, times the square root of a provider's fair places.
        room: a provider's cap, as a multiple of its share of the places. The paper has about 1,
            which forces nearly even exposure at any weight, so by default there is no cap.
        scale: how scores are scaled, as in `rerank`.
        momentum: the part of a step that comes from the newest gradient. The authors use 0.1.
    """

    key, title, look = "pmmf", "P-MMF", ("#DDAA33", "P")
    knob, values = "weight", (0.15, 0.25, 0.32, 0.38, 0.45, 0.55, 0.7, 1, 1.5, 3)

    step: float = 0.04
    room: float = np.inf
    scale: str = "user"
    momentum: float = 0.1
    seed: int = 0

    def choose(self, problem: Problem, value: float) -> Array:
        candidates, n = problem.candidates, problem.n
        served = np.diff(candidates.indptr) > 0
        scores = Scaling.fit(candidates, n, self.scale, 1, served).apply(candidates)
        providers, shares = _providers(problem)
        turns = np.argsort(ranks(candidates.users))[self.arrivals(len(served))]
        turns, width = turns[served[turns]], list_width(candidates.indptr, n)
        places = len(turns) * width
        chosen = _serve(
            *(candidates.indptr, providers[candidates.columns], scores, turns, width, shares),
            min(self.room, 1 / shares.min()) * places * shares,
            self.step / np.sqrt(places / len(shares)) / len(shares) ** 2,
            *(float(self.momentum), float(value)),
        )
        return take(candidates.columns, in_order(chosen))

    def arrivals(self, users: int) -> Array:
        return stream(self.seed, "pmmf").permutation(users)


def _providers(problem: Problem) -> tuple[Array, Array]:
    """Return the provider of each item that is a candidate, and each provider's share of those."""
    items, groups = len(problem.candidates.items), problem.groups
    labels = np.arange(items)
    if groups:
        labels = np.where(groups.labels == groups.rest, labels, items + groups.labels)
    offered = np.bincount(problem.candidates.columns, minlength=items) > 0
    providers = np.zeros(items, np.int32)
    _, providers[offered], sizes = np.unique(
        labels[offered], return_inverse=True, return_counts=True
    )
    return providers, sizes / sizes.sum()


@njit(cache=True, fastmath=True)
def _serve(
    indptr: Array,
    providers: Array,
    scores: Array,
    turns: Array,
    width: int,
    shares: Array,
    left: Array,
    step: float,
    momentum: float,
    weight: float,
) -> Array:
    """Return users × width entries. `left` has each provider's cap, and is used up."""
    chosen = np.full((len(indptr) - 1, width), -1, np.int64)
    duals, gradient = np.zeros(len(shares)), np.zeros(len(shares))  # a dual is share · price
    inverse, nets, lift, pace = 1 / shares, np.empty(width), 0.0, momentum / len(turns)
    for user in turns:
        nets[:], worst = -1e300, 0
        for entry in range(indptr[user], indptr[user + 1]):
            provider = providers[entry]
            net = scores[entry] - duals[provider] * inverse[provider]
            if (net := net - _SPENT * (left[provider] <= 0)) > nets[worst]:
                nets[worst], chosen[user, worst] = net, entry
                worst = int(nets.argmin())
        taken = providers[chosen[user][chosen[user] >= 0]]
        for provider in taken:
            left[provider] -= 1
            gradient[provider] -= momentum
        for provider in range(len(shares)):
            now = gradient[provider] + pace * left[provider]
            duals[provider] -= step * now * inverse[provider]
            gradient[provider] = (1 - momentum) * now
        lift = _project(duals, weight, lift)
    return chosen


@njit(cache=True, fastmath=True)
def _project(duals: Array, weight: float, guess: float) -> float:
    """Raise the negative duals alike, but none past 0, until they sum to at least −weight.

    Return by how much. Their sum is piecewise linear in that, so Newton's method ends exactly.
    """
    lift, before = guess, -1
    for _ in range(len(duals) + 3):
        total, count = 0.0, 0
        for at in range(len(duals)):
            below = duals[at] < -lift
            total -= duals[at] if below else 0.0
            count += below
        if count == before or (count == 0 and (lift == 0 or weight == 0)):
            break
        lift, before = max((total - weight) / count, 0.0) if count else 0.0, count
    for at in range(len(duals)):
        duals[at] = max(duals[at], min(duals[at] + lift, 0.0))
    return lift
