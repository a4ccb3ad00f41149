"""What a release saved opens whole, and gives the lists that the release gave."""

import shutil
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import SELLERS, candidates, lists_of

import itemfair
from itemfair.methods import saving
from itemfair.registry import built_in
from itemfair.storage import load_arrays
from itemfair.testing import LONG

HERE = Path(__file__).parent
FIRST = sorted(HERE.glob("format1/*.npz"))
LATER = sorted(set(HERE.glob("*/*.npz")) - set(FIRST))
LIMITED = sorted(HERE.glob("5c9c6fc/*_rules.npz"))  # that release served them without counting


def named(file):
    return f"{file.parent.name}/{file.stem}"


@cache
def table(folder):
    return pd.read_csv(folder / "lists.csv", dtype={"user": str, "item": str})


def assert_as_given(lists, file):
    given = table(file.parent).query("model == @file.stem").drop(columns="model")
    pd.testing.assert_frame_equal(lists, given.reset_index(drop=True), rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("file", FIRST, ids=named)
def test_the_first_releases_models(file):
    assert_as_given(getattr(itemfair, file.stem).load(file).recommend("007", n=3), file)


@pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")
@pytest.mark.parametrize("file", sorted(set(LATER) - set(LIMITED)), ids=named)
def test_lists_are_the_same_and_stay_so_when_saved_again(file, tmp_path):
    model = itemfair.load(file)
    assert_as_given(lists_of(model), file)
    model.save(tmp_path / "again")
    assert_as_given(lists_of(itemfair.load(tmp_path / "again")), file)


@pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")
@pytest.mark.parametrize("file", [*FIRST, *LATER], ids=named)
def test_a_later_format_would_take_no_step_twice(file, monkeypatch, tmp_path):
    itemfair.load(file).save(tmp_path / "today")
    monkeypatch.setattr(saving, "FORMAT_VERSION", saving.FORMAT_VERSION + 1)
    later = itemfair.load(file)
    monkeypatch.undo()
    later.save(tmp_path / "later")
    today, again = (load_arrays(tmp_path / name)[1] for name in ("today", "later"))
    assert again["sha256"] == today["sha256"]  # of all that it holds


def test_a_reranker_is_stored_under_the_names_of_the_last_release(tmp_path):
    itemfair.load(sample := HERE / "5c9c6fc/reranker_rules.npz").save(tmp_path / "again")
    then, now = (load_arrays(file)[1]["state"] for file in (sample, tmp_path / "again"))
    assert now.keys() >= then.keys()
    assert now["tariff_"]["keys"] == [*then["tariff_"]["keys"], "pace"]


def assert_paced(lists, rounds):
    assert 4 * rounds <= (lists["item"] == "new").sum() <= 6 * rounds
    assert (lists["item"].map(SELLERS) == "seller 1").mean() <= 0.2


def test_a_released_balanced_keeps_its_lists_and_paces_the_others():
    model, given = itemfair.load(LIMITED[0]), table(LIMITED[0].parent)
    kept = given.query("model == 'balanced_rules' and asked == 'all'")
    assert model.recommend()["item"].tolist() == kept["item"].tolist()
    assert_paced(pd.concat(model.recommend(X=LONG) for _ in range(10)), 10)
    assert (model.strength, model.max_loss) == (1, None)


def test_a_released_reranker_serves_once_it_knows_its_batchs_size(tmp_path):
    model = itemfair.load(LIMITED[1])
    with pytest.raises(itemfair.ItemfairError, match=r"reset_counts\(batch_size=N\)"):
        model.transform(candidates())
    model.reset_counts(batch_size=candidates().user.nunique()).save(tmp_path / "again")
    model = itemfair.load(tmp_path / "again")
    assert_paced(pd.concat(model.transform(candidates(), LONG) for _ in range(10)), 10)
    assert model.fit(candidates(), train=LONG).limits_.places[0] >= 4


def test_a_model_opens_with_the_entry_that_an_older_numpy_added(tmp_path):
    copy = shutil.copy(sample := HERE / "5c9c6fc/ease.npz", tmp_path)
    with zipfile.ZipFile(copy, "a") as archive, archive.open("allow_pickle.npy", "w") as entry:
        np.save(entry, False)
    assert_as_given(lists_of(itemfair.load(copy)), sample)


def test_every_class_has_a_sample_of_the_last_release():
    keys = {itemfair.load(file).key for file in HERE.glob("5c9c6fc/*.npz")}
    assert keys >= {*built_in(), "balanced", "reranker"}


def test_arguments_keep_their_meaning():
    weighted = itemfair.load(HERE / "574223d/item_weighted.npz")
    before = weighted.components_
    assert weighted.fit(weighted.interactions_).components_ == pytest.approx(before, abs=1e-9)
    balanced = itemfair.load(HERE / "574223d/balanced_all_3.npz")
    assert (balanced.strength, balanced.scale, balanced.power, balanced.n) == (0.3, "all", 3, 5)
    assert balanced.estimator.ridge == 5
    assert dict(itemfair.load(HERE / "574223d/balanced_groups.npz").groups) == SELLERS
