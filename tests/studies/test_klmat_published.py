"""KL-Mat's `published` protocol, against a plain loop and against the author's own output."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, for_seeds, real_records, table
from pytest import approx

from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError
from itemfair.pipeline.settings import defaults
from itemfair.studies.klmat.as_published import Experiment
from itemfair.studies.klmat.draws import PublishedSettings
from itemfair.studies.klmat.published_points import compare, without_training
from itemfair.studies.klmat.twister import as_floats, sample_rows
from itemfair.tables import read_table

POINTS = read_table(ROOT / "workflow/klmat/published-points.csv")
SMALL = {"factors": 5, "users_per_round": 6, "ratings_per_user": 4, "rounds": 7, "step": 0.05}


def experiment(records, **changes):
    settings = PublishedSettings(**defaults()["klmat"]["published"] | {"seeds": 1} | changes)
    return Experiment(records, np.zeros(records.table.user.nunique()), settings)


def made_up():
    """Ids have gaps, and the file is in no order."""
    rng = np.random.default_rng(0)
    pairs = [(u, i) for u in range(3, 60, 4) for i in rng.choice(np.arange(5, 300, 9), 9, False)]
    rows = pd.DataFrame(rng.permutation(pairs), columns=["user", "item"])
    return Records(rows.assign(value=rng.integers(1, 6, len(rows)).astype(float)))


@for_seeds(60)
def test_some_rows_are_those_of_the_whole_sample(rng):
    seed, before = rng.integers(2**32), rng.choice([0, 1, 623, 624, 625, rng.integers(2000)])
    ours, numpys = np.random.RandomState(seed), np.random.RandomState(seed)
    for random in ours, numpys:
        random.bytes(4 * int(before))
    for _ in range(3):
        shape = rng.integers(1, 400), rng.choice([1, 30, 312, 700])
        rows = np.flatnonzero(rng.random(shape[0]) < rng.choice([0, 0.02, 1]))
        found = as_floats(sample_rows(ours, shape, rows))
        assert np.array_equal(found, numpys.random_sample(shape)[rows])
        assert ours.randint(2**31 - 1) == numpys.randint(2**31 - 1)


def test_the_authors_run_by_a_plain_loop():
    records, grid, random = made_up(), [0.01, 0.03], np.random.RandomState(0)
    rows = records.table
    own = {u: list(zip(r["item"], r.value, strict=True)) for u, r in rows.groupby("user")}
    users, ids = list(rows.user.unique()), (rows.user.max() + 1, rows["item"].max() + 1)

    def pick(among, count):
        return [among[int(r * len(among))] for r in random.random_sample(count)]

    def vectors(counts=ids):
        return [random.random_sample((count, 5)) for count in counts]

    def one_round(drawn, U, V, kept, update):
        for user in drawn:
            for item, value in pick(own[user][:-2], 4):
                U[user], V[item] = update(U[user], V[item], value)
                kept[0][user], kept[1][item] = U[user], V[item]

    def cosine(u, v):
        return u @ v / np.linalg.norm(u) / np.linalg.norm(v)

    def klmat(u, v, value):
        c, (a, b) = cosine(u, v), np.linalg.norm([u, v], axis=1)
        pull = 2 * 0.05 * (value / 5 - c)
        return u + pull * (v / a / b - c * u / a**2), v + pull * (u / a / b - c * v / b**2)

    def mae(U, V):
        pairs = ((u, i, r) for u in U for i, r in own[u][-4:] if i in V)
        return np.mean([abs(5 * cosine(U[u], V[i]) - r) for u, i, r in pairs])

    expected = {"klmat": [], "vanilla_mf": []}
    for x in grid:

        def baseline(u, v, value, x=x):
            u = u + 2 * x * (value - u @ v) * v
            return u, v + 2 * x * (value - u @ v) * u

        vectors((ids[0], rows["item"].nunique()))
        random.random_sample(6 + 6 * 4)
        random.randint(2**31 - 1)
        kept, once = ({}, {}), ({}, {})
        for _ in range(7):
            one_round(pick(users, 6), *vectors(), kept, klmat)
        start = vectors()
        one_round(pick(users, 6), *start, once, baseline)
        expected["klmat"].append(mae(*kept))
        expected["vanilla_mf"].append(mae(*once))

    found = experiment(records, **SMALL, grid=grid).run(0, "made_up").groupby("method").mae
    for method, errors in expected.items():
        assert found.get_group(method).tolist() == approx(errors, abs=1e-5)


def test_the_untrained_control_is_klmat_at_step_zero():
    runs = experiment(made_up(), **SMALL | {"step": 0}, seeds=2).run(0, "made_up")
    wide = runs.pivot(index=["seed", "beta"], columns="method", values="mae")
    assert wide.klmat_untrained.tolist() == approx(wide.klmat.tolist(), abs=1e-6)
    assert (wide.klmat[0] != wide.klmat[1]).all()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_step_that_diverges_is_refused():
    with pytest.raises(ItemfairError, match="SGD diverged"):
        experiment(made_up(), **SMALL, grid=[1e6]).run(0, "made_up")


def test_the_real_run_meets_the_authors_numbers():
    runs = experiment(real_records("movielens")).run(0, "movielens").assign(dataset="movielens")
    points = POINTS[POINTS.dataset == "movielens"]
    assert compare(points, runs).matches.tolist() == [True] * 36
    assert without_training(points, runs).matches.tolist() == [True] * 18


def test_the_drawn_curves_meet_every_point_and_moved_ones_would_not():
    drawn = pd.concat(
        table(f"klmat/fig{n}").rename(columns={"value": "mae"}).assign(matthew=effect.value)
        for n, effect in ((1, table("klmat/fig2")), (3, table("klmat/fig4")))
    ).query("protocol == 'published'")

    def matches(runs):
        return compare(POINTS, runs).matches.sum()

    assert matches(drawn) == table("klmat/published_points").matches.sum() == 72
    assert matches(drawn.assign(mae=drawn.mae + 3e-6)) == 72 - 18
    assert matches(drawn.assign(mae=drawn.mae + 2e-4)) == 72 - 36
    assert matches(drawn.assign(matthew=drawn.matthew + 2e-6)) == 72 - 36
    assert matches(drawn[drawn.seed > 0]) == 0
    assert table("controls/untrained").matches.tolist() == [True] * 36
