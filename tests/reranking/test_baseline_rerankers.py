"""The baselines, each against a slow and literal account of its method."""

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds
from scipy import sparse
from scipy.optimize import brentq

from itemfair import ItemfairError, Problem
from itemfair.data.rules import Partition
from itemfair.registry import RERANKERS, find_reranker
from itemfair.reranking.baselines.discount import PopularityDiscount
from itemfair.reranking.baselines.fairrec import FairRec
from itemfair.reranking.baselines.filler import RandomFiller
from itemfair.reranking.candidates import as_candidates
from itemfair.reranking.pmmf import PMMF

ITEMS, N = 12, 3
THREE = as_candidates(np.tile(np.arange(6), (3, 1)), np.tile([6.0, 5, 4, 3, 2, 1], (3, 1)), 6)


def made_up(rng, users=30, depth=8):
    """Return a problem, and each user's {item: score} in order of score. Some have few."""
    scores = rng.lognormal(size=(users, ITEMS)) / (1 + np.arange(ITEMS))
    ids = np.argsort(-scores)[:, :depth]
    scores = np.take_along_axis(scores, ids, 1)
    ids[:2, 2:] = -1
    offers = [
        {i: s for i, s in zip(*own, strict=True) if i >= 0} for own in zip(ids, scores, strict=True)
    ]
    history, popularity = sparse.csr_array((users, ITEMS)), rng.integers(30, size=ITEMS)
    return Problem(as_candidates(ids, scores, ITEMS), N, history, popularity), offers


def shown(offers, chosen):
    """Put each user's chosen items in order of score, and pad them."""
    lists = (
        [item for item in own if item in some] for own, some in zip(offers, chosen, strict=True)
    )
    return [[*own, -1, -1, -1][:N] for own in lists]


@for_seeds(10)
def test_the_discount_chooses_by_the_discounted_score_and_shows_by_the_given_one(rng):
    (problem, offers), power = made_up(rng), rng.uniform(0, 1)
    divisors = np.maximum(problem.popularity, 1) ** power
    chosen = [sorted(own, key=lambda i, own=own: -own[i] / divisors[i])[:N] for own in offers]
    assert PopularityDiscount().choose(problem, power).tolist() == shown(offers, chosen)


def test_the_discount_on_a_known_case():
    problem = Problem(THREE, 3, sparse.csr_array((3, 6)), np.array([36, 4, 1, 0, 1, 1]))
    assert PopularityDiscount().choose(problem, 0.5).tolist() == [[1, 2, 3]] * 3  # 2.5, 4 and 3
    with pytest.raises(ItemfairError, match="needs the training data"):
        PopularityDiscount().choose(Problem(THREE, 3), 0.5)


@for_seeds(10)
def test_fair_rec_is_a_round_robin_that_is_then_filled_by_score(rng):
    (problem, offers), alpha = made_up(rng), rng.uniform(0, 1)
    copies, chosen = [int(alpha * len(offers) * N / ITEMS)] * ITEMS, [[] for _ in offers]
    for _ in range(N):
        for own, taken in zip(offers, chosen, strict=True):
            for item in [i for i in own if copies[i] and i not in taken][:1]:
                taken.append(item)
                copies[item] -= 1
    filled = [
        [*t, *(i for i in own if i not in t)][:N] for own, t in zip(offers, chosen, strict=True)
    ]
    assert FairRec().choose(problem, alpha).tolist() == shown(offers, filled)


def test_fair_rec_on_a_known_case():
    assert FairRec().choose(Problem(THREE, 2), 1).tolist() == [[0, 3], [1, 4], [2, 5]]
    assert FairRec().choose(Problem(THREE, 2), 0.9).tolist() == [[0, 1]] * 3
    assert FairRec().worth_trying(Problem(THREE, 4), [1, 0.2, 0.7, 0.5]) == [0.5, 1]


def projected(prices, shares, weight):
    """The nearest prices at which every set of providers has Σ share · price ≥ −weight."""
    duals = shares * prices
    if -duals.clip(max=0).sum() <= weight:
        return prices
    lift = brentq(lambda x: (duals + x).clip(max=0).sum() + weight, 0, -duals.min(), xtol=1e-14)
    return np.where(duals < 0, (duals + lift).clip(max=0), duals) / shares


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("room", [1.1, np.inf])
@for_seeds(4)
def test_pmmf_takes_the_steps_of_its_algorithm(grouped, room, rng):
    problem, offers = made_up(rng, depth=ITEMS)
    of = np.array([0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3]) if grouped else np.arange(ITEMS)
    groups = Partition(of.astype(np.int32), pd.Index(list("abcd"))) if grouped else None
    way, weight, users = PMMF(step=1.0, room=room), rng.uniform(0.1, 1), len(offers)

    shares = np.bincount(of) / ITEMS
    left = min(room, 1 / shares.min()) * users * N * shares
    step = way.step / np.sqrt(users * N / len(shares)) / (len(shares) * shares) ** 2
    prices, gradient, chosen = 0 * shares, 0 * shares, [None] * users
    for user in way.arrivals(users):
        own = offers[user]
        unit = np.mean(list(own.values())[:N])
        net = {i: (left[of[i]] > 0, score / unit - prices[of[i]]) for i, score in own.items()}
        chosen[user] = sorted(net, key=net.get, reverse=True)[:N]
        used = np.bincount(of[chosen[user]], minlength=len(shares))
        left = left - used
        gradient = way.momentum * (left / users - used) + (1 - way.momentum) * gradient
        prices = projected(prices - step * gradient, shares, weight)

    found = way.choose(Problem(problem.candidates, N, groups=groups), weight)
    assert found.tolist() == shown(offers, chosen) != problem.plain().tolist()


@for_seeds(3)
def test_pmmf_raises_the_least_exposure_with_its_weight(rng):
    problem = made_up(rng, users=300, depth=ITEMS)[0]
    lists = [PMMF(step=0.5).choose(problem, weight) for weight in (0, 0.3, 3)]
    least = [np.bincount(each[each >= 0], minlength=ITEMS).min() for each in lists]
    assert lists[0].tolist() == problem.plain().tolist()
    assert least[0] < least[1] < least[2] <= 300 * N / ITEMS


@for_seeds(10)
def test_the_random_filler_draws_new_items_evenly_from_the_whole_catalogue(rng):
    ids = np.tile(np.arange(4, dtype=np.int32), (400, 1))
    seen = sparse.csr_array(np.tile(np.arange(10) == 9, (400, 1)))
    problem = Problem(as_candidates(ids, 9.0 - ids, 10), 4, seen, seen.sum(axis=0))
    lists = RandomFiller(rng.integers(99)).choose(problem, 1.5)
    assert (ids == np.arange(4)).all()
    assert (lists[:, :2] == [0, 1]).all()
    assert (np.diff(np.sort(lists)) > 0).all()
    assert set(lists[:, 3]) == set(range(2, 9))
    assert np.mean(lists[:, 2] == 2) == pytest.approx(1 / 2 + 1 / 14, abs=0.11)


def test_the_random_filler_stops_where_no_item_is_left():
    seen = sparse.csr_array(np.array([[0, 0, 1, 1]]))
    problem = Problem(as_candidates(np.array([[1]]), np.ones((1, 1)), 4), 3, seen, np.ones(4))
    assert RandomFiller().choose(problem, 2).tolist() == [[1, 0, -1]]


def test_each_key_finds_its_class_and_no_two_look_alike():
    found = list(map(find_reranker, RERANKERS))
    assert [way.key for way in found] == list(RERANKERS)
    assert len({way.look[0] for way in found}) == len({way.title for way in found}) == len(found)
