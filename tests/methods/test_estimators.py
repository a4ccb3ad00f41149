import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import projector, ratings
from sklearn.base import clone
from sklearn.metrics import ndcg_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.utils.estimator_checks import parametrize_with_checks

import itemfair
from itemfair import (
    EASE,
    GFCF,
    ChebyCF,
    ColumnNormalizedPCA,
    ExposureKL,
    ImplicitALS,
    ItemfairError,
    ItemfairWarning,
    ItemWeightedPCA,
    KLMat,
    MostPopular,
    ScaledPCA,
    VanillaPCA,
    item_auc,
)
from itemfair.registry import built_in
from itemfair.testing import DATA, LONG, WIDE, Contract

PCAS = [VanillaPCA, ColumnNormalizedPCA, ItemWeightedPCA]
MODELS = [*(pca(4) for pca in PCAS), KLMat(6, beta=1, epochs=5), ExposureKL(6, epochs=5)]
SMALL = {type(model): model for model in MODELS}


@pytest.mark.filterwarnings("ignore:Eigenvalues tie", "ignore:There is no held-out item")
@parametrize_with_checks([pca(2) for pca in PCAS])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


class TestContract(Contract):
    @pytest.fixture(params=built_in())
    def model(self, request):
        method = built_in()[request.param]
        return clone(SMALL.get(method, method()))

    def test_data_without_a_value_is_refused(self, model):
        with pytest.raises(ItemfairError, match="Every value is 0"):
            model.fit(WIDE * 0)

    def test_a_refit_that_is_refused_late_changes_nothing(self, model):
        before = dict(vars(model.fit(WIDE)))
        with pytest.raises(ItemfairError):
            model.fit(np.zeros((9, 8)))
        assert vars(model).keys() == before.keys()
        assert all(vars(model)[name] is value for name, value in before.items())


def test_outliers_can_be_learnt_as_logarithms():
    counts = LONG.assign(value=np.expm1(2 * LONG.value))
    with pytest.warns(ItemfairWarning, match="logarithms are learnt"):
        logged = KLMat().fit(counts)
    plain = KLMat().fit(LONG.assign(value=2 * LONG.value))
    pairs = LONG.user, LONG["item"]
    np.testing.assert_allclose(np.log1p(logged.predict(*pairs)), plain.predict(*pairs), rtol=1e-4)


@pytest.mark.parametrize("pca", PCAS)
def test_new_users_are_served_by_item_id(pca):
    model = pca(4).fit(LONG)
    own = LONG[LONG.user == "007"].assign(user="new")
    unknown = pd.DataFrame({"user": ["new"], "item": ["never seen"], "value": [5]})
    expected = model.recommend("007").assign(user="new")
    pd.testing.assert_frame_equal(model.recommend(X=pd.concat([unknown, own])), expected)
    backwards = WIDE.loc[["007"]].rename({"007": "new"}).iloc[:, ::-1]
    pd.testing.assert_frame_equal(model.recommend(X=backwards), expected)
    scores = model.inverse_transform(model.transform(own))[0]
    np.testing.assert_allclose(
        expected.score, scores[model.item_ids_.get_indexer(expected["item"])]
    )


def test_numbered_items_are_matched_by_id_too():
    model = VanillaPCA(4).fit(DATA.to_frame())
    wide = pd.DataFrame(DATA.matrix.toarray())
    np.testing.assert_allclose(model.transform(wide.iloc[:, ::-1]), model.transform(DATA))
    named = VanillaPCA(4).fit(WIDE)
    pd.testing.assert_frame_equal(named.recommend(X=WIDE.iloc[:, ::-1]), named.recommend())


def test_pandas_output_is_indexed_by_user():
    coordinates = VanillaPCA(2).set_output(transform="pandas").fit_transform(LONG)
    assert coordinates.index.equals(WIDE.index)


def test_a_user_for_whom_the_model_has_no_score_gets_the_most_popular():
    loner = pd.DataFrame({"user": ["loner"], "item": ["a rarity"], "value": 1})
    table = pd.concat([LONG, loner]).replace({"item": {"é00": "ö"}})  # the favourite comes last
    popular, columns = MostPopular().fit(table), ["user", "item", "rank"]
    offered = {"items": ["é20", "é21", "ö"], "keep_seen": True}
    for model, asked in [
        (EASE(), {"users": "loner"}),
        (EASE(), {"X": loner, **offered}),
        (VanillaPCA(26), {}),
    ]:
        with pytest.warns(ItemfairWarning, match="in order of popularity"):
            lists = model.fit(table).recommend(**asked)
        pd.testing.assert_frame_equal(lists[columns], popular.recommend(**asked)[columns])


@pytest.mark.parametrize("pca", PCAS)
def test_a_default_pca_is_whole_and_beats_the_most_popular_even_on_counts(pca):
    rng = np.random.default_rng(0)
    chosen = rng.random((200, 100)) < 0.02 + 0.5 * np.kron(np.eye(4), np.ones((50, 25)))
    counts = chosen * np.ceil(rng.lognormal(3, 2.5, chosen.shape))
    train, test = itemfair.split(counts)
    model = pca().fit(train)
    np.testing.assert_allclose(model.components_, pca(100).fit(train).components_)
    assert len(model.list_components_) in (4, 8)  # there are four communities
    assert model.score(test) > 3 * MostPopular().fit(train).score(test)
    pd.testing.assert_frame_equal(model.recommend(X=train), model.recommend())
    assert model.set_params(n_components=9).fit(train).list_components_ is None


def test_what_has_no_rating_gets_no_prediction():
    X = np.pad(DATA.matrix.toarray(), (0, 1))
    model = KLMat(epochs=2).fit(X)
    assert 25 not in set(model.recommend(range(40), n=30)["item"])
    assert np.isnan(model.predict([40, 0, 0], [0, 25, 0])).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (KLMat(), DATA.to_frame().rename(columns={"item": "dish"}), "from_frame"),
        (VanillaPCA(2), WIDE.reset_index(), "make it the index"),
        (VanillaPCA(2), WIDE.replace(0, np.nan), "Write 0 for a missing value"),
        (KLMat(epochs=2.0), LONG, "epochs must be a whole number"),
        (KLMat(beta="1e-3"), LONG, "beta must be a finite number of at least 0"),
        (ItemWeightedPCA(2, gamma=None), LONG, "gamma must be"),
        (ItemWeightedPCA(2, solver="eigh"), LONG, "auto, dense, sparse, scs"),
        (VanillaPCA(2), WIDE * 1e200, "Rescale the values"),
        (ItemWeightedPCA(2, objective="2025"), LONG, "'signs' or 'values'"),
        (ScaledPCA(scaling=-1), LONG, "scaling must be"),
        (GFCF(0), LONG, "n_components must be a whole number"),
        (ChebyCF(power=40), LONG, "power must be at most 1"),
        (ImplicitALS(regularization=0), LONG, "regularization must be"),
        (ImplicitALS(use_values=True), WIDE * 1e30, "ALS diverged"),
    ],
)
def test_mistakes_are_explained(model, X, message):
    with pytest.raises(ItemfairError, match=message):
        model.fit(X)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"unknown": "ignore"}, "'error', 'popular' or 'skip'"),
        ({"items": [3, 4]}, "look like 3, and the model's like 'é00'"),
        ({"items": np.ones(25, bool)}, "not a mask"),
        ({"users": WIDE}, "`users` takes ids"),
        ({"users": "007", "X": LONG}, "not both"),
        ({"X": LONG}, "KLMat serves only the users that it was fitted on"),
    ],
)
def test_mistaken_requests_are_explained(arguments, message):
    with pytest.raises(ItemfairError, match=message):
        KLMat(epochs=1).fit(LONG).recommend(**arguments)


def test_nobody_and_nothing_give_no_rows():
    model = EASE().fit(LONG)
    for arguments in {"users": []}, {"items": []}, {"users": "new", "unknown": "skip"}:
        assert model.recommend(**arguments).shape == (0, 4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", [*MODELS, EASE(), ScaledPCA()], ids=lambda model: model.key)
@pytest.mark.parametrize("scale", [2.0**-130, 2.0**130])
def test_the_scale_of_the_values_changes_no_list(model, scale):
    plain, scaled = (clone(model).fit(WIDE * by).recommend() for by in (1, scale))
    pd.testing.assert_frame_equal(scaled.drop(columns="score"), plain.drop(columns="score"))


def test_predict_needs_pairs():
    model = KLMat(epochs=1).fit(DATA)
    assert model.predict(0, [1, 2, 3]).shape == (3,)
    with pytest.raises(ItemfairError, match="2 users and 3 items"):
        model.predict([0, 1], [1, 2, 3])


def test_item_auc_matches_a_model_by_id():
    model = ItemWeightedPCA(4).fit(LONG)
    expected = item_auc(DATA.matrix, model.components_, [2, 4])
    backwards = itemfair.Interactions(DATA.matrix[:, ::-1], DATA.users, WIDE.columns[::-1])
    for X in backwards, LONG, WIDE.iloc[:, ::-1], DATA.matrix:
        np.testing.assert_allclose(item_auc(X, model, [2, 4]), expected)
    with pytest.warns(ItemfairWarning, match="by position"):
        item_auc(backwards, model.components_)
    with pytest.raises(ItemfairError, match="None of these items"):
        item_auc(DATA, model)
    with pytest.raises(ItemfairError, match="needs a PCA, not EASE"):
        item_auc(DATA, EASE().fit(DATA))


def test_score_is_the_ndcg_of_held_out_interactions():
    table = ratings().to_frame()
    train, test = table.drop(table.index[::5]), table[::5]
    model = VanillaPCA(3).fit(train)
    seen, held = (
        pd.crosstab(part.user, part["item"])
        .reindex(model.user_ids_, fill_value=0)
        .reindex(columns=model.item_ids_, fill_value=0)
        .to_numpy()
        for part in (train, test)
    )
    scores = np.where(seen, -99, model.inverse_transform(model.transform(train)))
    tested = held.any(axis=1)
    assert model.score(test) == pytest.approx(ndcg_score(held[tested], scores[tested], k=20))
    with pytest.warns(ItemfairWarning, match="scored as new users"):
        as_new = model.score(table.assign(user=table.user + 1000))
    assert as_new == model.score(ratings().matrix)


@pytest.mark.filterwarnings("ignore:Eigenvalues tie")
@pytest.mark.parametrize("rows", ["users", "interactions"])
def test_a_grid_search_finds_the_number_of_communities(rows):
    rng = np.random.default_rng(0)
    X = np.kron(np.eye(4), np.ones((50, 25))) * (rng.random((200, 100)) < 0.6)
    data = X if rows == "users" else pd.DataFrame(np.argwhere(X), columns=["user", "item"])
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(VanillaPCA(), {"n_components": [2, 4, 60]}, cv=folds).fit(data)
    assert search.best_params_ == {"n_components": 4}
    assert search.best_score_ > 2 * MostPopular().fit(X).score(X)


def test_ids_that_would_not_come_back_are_not_saved(tmp_path):
    model = VanillaPCA(2).fit(LONG.pivot_table(index="user", columns="item", fill_value=0))
    with pytest.raises(ItemfairError, match="text or numbers"):
        model.save(tmp_path / "model")


def test_weights_by_id_are_used_and_saved(tmp_path):
    by_id = (1 / np.sqrt(LONG.groupby("item").size()))[::-1]
    model = ItemWeightedPCA(4, gamma=0, weights=by_id).fit(LONG)
    np.testing.assert_allclose(
        model.components_, ItemWeightedPCA(4).fit(LONG).components_, atol=1e-9
    )
    model.save(tmp_path / "model")
    refitted = itemfair.load(tmp_path / "model").fit(LONG)
    np.testing.assert_allclose(refitted.components_, model.components_)


@pytest.mark.parametrize("solver", ["dense", "sparse"])
def test_the_revised_objective_weights_the_values(solver):
    X = ratings(users=200, items=90).matrix.toarray()
    C = X.T @ X * np.linalg.norm(X, axis=0) ** -1.3
    expected = np.linalg.eigh(C + C.T)[1][:, -4:]
    model = ItemWeightedPCA(4, gamma=-1.3, solver=solver, objective="values").fit(X)
    np.testing.assert_allclose(projector(model.components_), projector(expected.T), atol=1e-6)


def test_a_rank_above_the_data_says_so():
    with pytest.raises(ItemfairError, match=r"Rank 26 is above the data's.*to 25"):
        VanillaPCA(26).fit(LONG)


def test_predictions_are_on_the_rating_scale():
    predictions = KLMat().fit(LONG).predict(LONG.user, LONG["item"])
    assert np.abs(predictions - LONG.value).mean() < 0.3


@pytest.mark.parametrize("factorization", [KLMat, ExposureKL])
def test_an_outlier_warns_and_divergence_stops(factorization):
    with pytest.warns(ItemfairWarning, match=r"largest value, 660.*rating scale"):
        factorization(epochs=1).fit(LONG.assign(value=[660] + [1] * (len(LONG) - 1)))
    with pytest.raises(ItemfairError, match=r"diverged.*Lower the step"):
        factorization(step=1e30).fit(LONG)


def test_files_that_are_not_our_models_are_explained(tmp_path, monkeypatch):
    path = tmp_path / "model"
    with monkeypatch.context() as patch:
        patch.setattr("itemfair.methods.saving.FORMAT_VERSION", 99)
        VanillaPCA(2).fit(LONG).save(path)
    with pytest.raises(ItemfairError, match="Upgrade"):
        itemfair.load(path)
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    for content in (
        path.read_bytes()[:200],
        b"",
        b"user,item",
        (tmp_path / "other.zip").read_bytes(),
    ):
        path.write_bytes(content)
        with pytest.raises(ItemfairError, match="not a whole itemfair model"):
            itemfair.load(path)


def test_a_number_matches_the_same_id_as_text():
    numbers = ratings().to_frame()
    texts = numbers.astype({"user": str, "item": str})
    model = KLMat(4, epochs=2).fit(texts)
    for unknown in "error", "popular", "skip":
        found = model.recommend([7], items=[3, 11, 20], keep_seen=True, unknown=unknown)
        expected = model.recommend(["7"], items=["3", "11", "20"], keep_seen=True)
        pd.testing.assert_frame_equal(found.drop(columns="user"), expected.drop(columns="user"))
    assert model.predict(7, [3, 11]).tolist() == model.predict("7", ["3", "11"]).tolist()
    model = VanillaPCA(4).fit(texts[::2])
    assert model.score(numbers[1::2]) == pytest.approx(model.score(texts[1::2]))


def test_a_path_is_refused_with_the_remedy():
    with pytest.raises(ItemfairError, match=r"read_interactions\('ratings.csv'\)"):
        VanillaPCA().fit("ratings.csv")
