"""The tests that every method must pass. They need pytest. To run them on a subclass of yours:

from itemfair.testing import Contract

class TestMine(Contract):
    estimator = Mine()
"""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from itemfair.data.interactions import Interactions
from itemfair.datasets.synthetic import long_tailed
from itemfair.errors import ItemfairError
from itemfair.loading import load
from itemfair.methods.base import Recommender
from itemfair.methods.saving import FORMAT_VERSION

_SYNTHETIC = long_tailed(40, 25, 500, np.random.default_rng(0))
DATA = Interactions.from_columns(_SYNTHETIC.user, _SYNTHETIC["item"], _SYNTHETIC.value)
LONG = DATA.to_frame().assign(
    user=lambda t: t.user.map("{:03}".format), item=lambda t: t["item"].map("é{:02}".format)
)
WIDE = LONG.pivot(index="user", columns="item", values="value").fillna(0)


class Contract:
    """Set `estimator` to one that suits 40 users and 25 items."""

    estimator: Recommender

    @pytest.fixture
    def model(self) -> Recommender:
        return clone(self.estimator)

    def test_every_kind_of_input_gives_the_same_scores(self, model: Recommender) -> None:
        inputs = DATA, DATA.matrix, DATA.matrix.tocoo(), DATA.matrix.toarray(), WIDE, LONG[::-1]
        first, *others = (clone(model).fit(X).recommend(n=3).score for X in inputs)
        for scores in others:
            np.testing.assert_allclose(scores, first)

    def test_lists_keep_ids_and_leave_out_what_was_seen(self, model: Recommender) -> None:
        lists = model.fit(LONG).recommend(["007", "002"], n=4)
        assert list(lists) == ["user", "item", "score", "rank"]
        assert lists.user.tolist() == ["007"] * 4 + ["002"] * 4
        assert lists["rank"].tolist() == [1, 2, 3, 4] * 2
        assert (lists.groupby("user").score.diff().dropna() <= 0).all()
        unseen = set(LONG["item"]) - set(LONG["item"][LONG.user == "007"])
        assert sorted(model.recommend("007", n=10**9)["item"]) == sorted(unseen)

    @pytest.mark.parametrize("X", [LONG, WIDE, DATA.matrix], ids=["long", "wide", "sparse"])
    def test_saves_and_loads_whole_without_pickle(
        self, model: Recommender, X: Any, tmp_path: Path
    ) -> None:
        model.fit(X).save(tmp_path / "model")
        loaded = load(tmp_path / "model")
        assert (type(loaded), _settings(loaded)) == (type(model), _settings(model))
        assert vars(loaded).keys() == vars(model).keys()
        pd.testing.assert_frame_equal(loaded.recommend(), model.recommend())
        arrays = dict(np.load(tmp_path / "model", allow_pickle=False))
        assert json.loads(arrays["meta"].tobytes())["format"] == FORMAT_VERSION

    def test_misuse_is_explained(self, model: Recommender) -> None:
        with pytest.raises(NotFittedError):
            model.recommend()
        with pytest.raises(ValueError, match="NaN"):
            model.fit(WIDE.replace(0, np.nan))
        with pytest.raises(ItemfairError, match=r"User 7 was not.*look like '000'"):
            model.fit(LONG).recommend(7)

    @pytest.mark.parametrize("with_ids", [False, True])
    def test_the_input_is_neither_changed_nor_shared(
        self, model: Recommender, with_ids: bool
    ) -> None:
        data = deepcopy(DATA)
        before = model.fit(data if with_ids else data.matrix).recommend()
        assert (DATA.matrix != data.matrix).nnz == 0
        data.matrix.data[:], data.matrix.indices[:] = 9, 0
        pd.testing.assert_frame_equal(model.recommend(), before)

    def test_a_refused_refit_changes_nothing(self, model: Recommender) -> None:
        before = model.fit(WIDE).recommend()
        with pytest.raises(ValueError, match="NaN"):
            model.fit(np.full((3, 2), np.nan))
        assert list(model.feature_names_in_) == list(WIDE)
        pd.testing.assert_frame_equal(model.recommend(), before)

    def test_lists_keep_to_the_items_offered(self, model: Recommender) -> None:
        offered = ["é03", "é11", "é20", "é21"]
        lists = model.fit(LONG).recommend(items=[*offered, "new"], keep_seen=True)
        assert lists.groupby("user")["item"].agg(sorted).tolist() == [offered] * len(WIDE)
        unseen = model.recommend(items=offered)
        assert set(unseen["item"]) <= set(offered)
        assert len(unseen) == (WIDE[offered] == 0).to_numpy().sum()

    def test_users_without_a_history_get_the_most_popular(self, model: Recommender) -> None:
        model.fit(WIDE.reindex([*WIDE.index, "idle"], fill_value=0))
        popular = (-(WIDE > 0).sum()).sort_values(kind="stable").index[:5].tolist()
        lists = model.recommend(["idle", "007", "new"], n=5, unknown="popular")
        found = lists.groupby("user")["item"].agg(list)
        assert found["idle"] == found["new"] == popular
        assert found["007"] == model.recommend("007", n=5)["item"].tolist()
        assert set(model.recommend(["new", "007"], unknown="skip").user) == {"007"}

    def test_a_sweep_equals_separate_fits(self, model: Recommender) -> None:
        grid = model.arguments({name: setting.values for name, setting in model.grid.items()})
        settings = [{name: values[:2][at] for name, values in grid.items()} for at in (0, -1)]
        for setting, swept in zip(settings, model.sweep(DATA, settings), strict=True):
            alone = clone(model).set_params(**setting).fit(DATA)
            pd.testing.assert_frame_equal(swept.recommend(n=3), alone.recommend(n=3))


def _settings(model: Recommender) -> dict[str, Any]:
    """Return the parameters. A wrapped model's are among them, so its class can stand for it."""
    return {k: type(v) if isinstance(v, Recommender) else v for k, v in model.get_params().items()}
