"""What a class may keep, and get back from its file."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from scipy import sparse

import itemfair
from itemfair import EASE, ItemfairError, Recommender
from itemfair.methods.saving import Saveable
from itemfair.registry import built_in, find
from itemfair.testing import DATA, LONG, Contract


class Box(Saveable):
    """Not a recommender: it has no training data."""

    def __init__(self, given=None):
        self.given = given

    def fit(self, kept):
        self.kept_ = kept
        return self


class SparseNeighbours(Recommender):
    def _fit(self, data):
        self.shared_ = data.matrix.T @ data.matrix

    def _scorer_for(self, X):
        return lambda block: (X[block] @ self.shared_).toarray()


class TestSparseState(Contract):
    estimator = SparseNeighbours()


def reopened(model, folder):
    model.save(folder / "model")
    return itemfair.load(folder / "model")


def assert_same(found, expected):
    assert type(found) is type(expected)
    if isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(found, expected)
    elif isinstance(expected, pd.Series):
        pd.testing.assert_series_equal(found, expected)
    elif isinstance(expected, pd.Index):
        pd.testing.assert_index_equal(found, expected)
    elif sparse.issparse(expected):
        assert_same(found.toarray(), expected.toarray())
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(found, expected, strict=True)
    else:
        assert found == expected


@pytest.mark.parametrize(
    "value",
    [
        {7: ["a", "b"], "7": None, ("u", 1): {"kind": "array"}, 2.5: {1, 2}},
        [("u", "i"), (1, 2), [np.inf, True]],
        np.arange(6, dtype=np.float32).reshape(2, 3).T,
        np.array([["a", 1], [None, 2.5]], object),
        np.array(["é", "bc"]),
        np.empty((0, 3)),
        pd.Index(["007", "7"], name="item"),
        pd.Index([2**63 + 1, 3], np.uint64),
        pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["user", "item"]),
        pd.Series([["x", "y"], "z"], [3, 1], name="genre"),
        pd.Series([0.5, np.nan], ["a", "b"]),
        pd.DataFrame({"item": ["a", "b"], "most": [1, 2], 5: [0.1, np.nan]}, [9, 9]),
        DATA.matrix,
        sparse.csc_matrix(DATA.matrix, dtype=np.float32),
        DATA.matrix.tocoo(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_arguments_and_state_come_back_as_they_were(value, tmp_path):
    box = reopened(Box(value).fit(value), tmp_path)
    assert_same(box.given, value)
    assert_same(box.kept_, value)


def test_models_nest_and_keep_their_own_data(tmp_path):
    models = [EASE().fit(LONG), EASE(3).fit(LONG[::2])]
    box = reopened(Box(models[1]).fit({"all": models, "box": Box().fit(4)}), tmp_path)
    assert (box.given.ridge, hasattr(box.given, "weights_"), box.kept_["box"].kept_) == (3, 0, 4)
    for found, model in zip(box.kept_["all"], models, strict=True):
        pd.testing.assert_frame_equal(found.recommend(), model.recommend())


@pytest.mark.parametrize("value", [Path("groups.csv"), np.random.default_rng(0), len])
def test_what_cannot_come_back_is_refused_by_name(value, tmp_path):
    with pytest.raises(ItemfairError, match=f"given holds a {type(value).__name__}"):
        Box(value).fit(1).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_only_a_recommender_can_be_named_as_a_method():
    with pytest.raises(ItemfairError, match="not a recommender"):
        find(Box.key)


def altered(file, name, change, folder):
    arrays = dict(np.load(file))
    arrays[name] = change(arrays[name].copy())
    np.savez(folder / "altered.npz", **arrays)
    return folder / "altered.npz"


def with_second(value):
    def change(array):
        array = array.astype(np.result_type(array, np.array(value)))
        array.flat[1] = value
        return array

    return change


@pytest.mark.parametrize("key", [*built_in(), "ease_few_users"])
def test_an_altered_model_of_format_1_is_refused(key, tmp_path):
    file = ROOT / f"tests/saved/574223d/{key}.npz"
    changes = [(name, with_second(at)) for name in ("indices", "indptr") for at in (-9, 10**9)]
    for name in set(np.load(file)) - {"meta", "alpha_"}:  # which no score depends on
        changes.append((name, with_second(np.nan)))
        if name != "series_":  # which may have any length
            changes.append((name, lambda array: array[(slice(1, None),) * array.ndim]))
    for name, change in changes:
        with pytest.raises(ItemfairError, match="altered"):
            itemfair.load(altered(file, name, change, tmp_path))


def test_any_alteration_of_a_later_model_is_refused(tmp_path):
    SparseNeighbours().fit(LONG).save(file := tmp_path / "model")
    itemfair.load(altered(file, "meta", np.copy, tmp_path))
    for name in np.load(file):
        with pytest.raises(ItemfairError, match="altered"):
            itemfair.load(altered(file, name, lambda array: np.roll(array, 1), tmp_path))


def test_scores_of_the_wrong_shape_stop_before_the_kernel():
    model = SparseNeighbours().fit(LONG)
    model.shared_ = model.shared_[:, :3]
    with pytest.raises(ItemfairError, match=r"shape \(40, 3\), not \(40, 25\)"):
        model.recommend()
