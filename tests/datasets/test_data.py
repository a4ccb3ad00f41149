import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import for_seeds, random_matrix

from itemfair import ItemfairError
from itemfair.data import splits as split
from itemfair.datasets import movielens
from itemfair.datasets.dataset import find_dataset
from itemfair.datasets.records import Records
from itemfair.seeds import stream
from itemfair.studies.pca import matrices as preprocess
from itemfair.studies.pca.classic_sort import classic_argsort


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """A synthetic MovieLens, pinned as if it were the real one."""
    path = tmp_path / "original/ml-1m.zip"
    movielens.DATASET.write_stand_in(path, stream(0), users=20, items=12, draws=100)
    pinned = movielens.DATASET.read([path], verify=False).fingerprint()
    monkeypatch.setattr(movielens, "DATASET", replace(movielens.DATASET, fingerprint=pinned))
    return path


def read(folder):
    return movielens.DATASET.read(movielens.DATASET.find(folder))


def repack(archive, folder, change=lambda content: content, rename=lambda name: name):
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(folder / "ml-1m.zip", "w", 8) as new:
        for name in old.namelist():
            new.writestr(rename(name), change(old.read(name)))


@pytest.mark.parametrize("place", [".", "ml-1m"])
def test_an_unpacked_copy_passes(archive, tmp_path, place):
    zipfile.ZipFile(archive).extractall(tmp_path / place)
    assert read(tmp_path).table.equals(read(archive.parent).table)


def test_other_packing_line_ends_and_timestamps_pass(archive, tmp_path):
    repack(archive, tmp_path, lambda c: c.replace(b"::0\r\n", b"::978300760\n"), lambda n: n[6:])
    assert read(tmp_path).table.equals(read(archive.parent).table)


@pytest.mark.parametrize(("old", "new"), [(b"::3::0", b"::4::0"), (b"Genre 1", b"Genre 2")])
def test_one_changed_rating_or_genre_fails(archive, tmp_path, old, new):
    repack(archive, tmp_path, lambda content: content.replace(old, new, 1))
    with pytest.raises(ItemfairError, match="differ from those of the pinned"):
        read(tmp_path)


@pytest.mark.parametrize("spoil", [lambda b: b[: len(b) // 2], lambda b: b"<html>", lambda b: b""])
def test_a_damaged_archive_is_named(archive, spoil):
    archive.write_bytes(spoil(archive.read_bytes()))
    with pytest.raises(ItemfairError, match=r"ml-1m.zip is not a readable copy.*Download"):
        read(archive.parent)


def test_only_the_expected_members_are_read(archive, monkeypatch):
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr("other/ratings.dat", "not ratings")
    opened, original = [], zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile,
        "open",
        lambda self, name, *a: opened.append(name) or original(self, name, *a),
    )
    read(archive.parent)
    assert opened == ["ml-1m/ratings.dat", "ml-1m/movies.dat"]
    assert list(archive.parent.iterdir()) == [archive]


def records(rows, genres=None):
    return Records(pd.DataFrame(rows, columns=["user", "item", "value"]), genres=genres or {})


def test_lastfm_filters_are_strict_and_rows_sum_to_one():
    plays = [(1, 1, 3), (1, 2, 1), (1, 3, 9), (2, 1, 5), (3, 2, 5)]
    data = preprocess.lastfm(records(plays), listeners_above=1, artists_above=1)
    assert data.to_frame().to_numpy().tolist() == [[1, 1, 0.75], [1, 2, 0.25]]
    with pytest.raises(ItemfairError, match="Loosen"):
        preprocess.lastfm(records(plays), listeners_above=2, artists_above=1)


def test_movielens_ties_go_to_the_higher_id():
    equal = [(user, item, 2) for user in (1, 2, 3) for item in range(1, 7)]
    genres = {item: ["odd" if item % 2 else "even"] for item in range(1, 7)}
    steps = {"users": 2, "movies": 5, "per_genre": 2, "per_user": 3, "values": [-2, -1, 1, 2, 3]}
    data = preprocess.movielens(records(equal, genres), **steps, ties="higher_id")
    assert (list(data.users), list(data.items)) == ([2, 3], [4, 5, 6])
    assert (data.matrix.data == -1).all()


def test_lastfm_stands_in_order_of_first_appearance():
    plays = [(9, 5, 1), (7, 8, 1), (9, 8, 1), (7, 2, 1), (1, 2, 1), (1, 8, 1), (9, 2, 1)]
    data = preprocess.lastfm(records(plays), listeners_above=1, artists_above=0)
    assert (list(data.users), list(data.items)) == ([9, 7, 1], [8, 2])


def test_the_classic_sort_on_a_known_case():
    expected = [0, 15, 5, 10, 3, 8, 18, 13, 1, 16, 6, 11, 14, 9, 4, 19, 7, 2, 17, 12]
    assert classic_argsort(7 * np.arange(20) % 5).tolist() == expected


@for_seeds(20)
def test_the_classic_sort_equals_numpys_where_that_has_no_vector_form(rng):
    values = rng.integers(6, size=rng.integers(400))
    assert classic_argsort(values).tolist() == np.argsort(values.astype(np.longdouble)).tolist()


def test_an_unknown_data_set_is_named():
    with pytest.raises(ItemfairError, match=r"no data set 'records'.*lastfm, movielens"):
        find_dataset("records")


@pytest.mark.parametrize("divide", [split.hold_out_entries, split.hold_out_per_user])
@for_seeds(10)
def test_splits_are_disjoint_and_complete(divide, rng):
    X = random_matrix(rng)
    kept, held = divide(X, 0.2, rng)
    assert kept.multiply(held).nnz == 0
    assert (kept + held != X).nnz == 0
    each = X.nnz if divide is split.hold_out_entries else np.diff(X.indptr)
    assert held.nnz == np.sum(each // 5)


def test_dropping_more_entries_drops_the_same_ones_first():
    X = random_matrix(stream(0))
    few, many = (split.hold_out_entries(X, share, stream(1))[1].sign() for share in (0.2, 0.5))
    assert few.multiply(many).nnz == few.nnz < many.nnz


def test_shuffled_columns_keep_their_values():
    X = random_matrix(stream(0))
    null = split.shuffle_columns(X, stream(1))
    assert (null != X).nnz > 0
    assert np.array_equal(np.sort(null.toarray(), axis=0), np.sort(X.toarray(), axis=0))


def test_a_stream_depends_on_its_root_and_its_key():
    draws = [stream(*key).random() for key in [(0, "a"), (0, "a"), (1, "a"), (0, "b"), (0, "a", 0)]]
    assert draws[0] == draws[1]
    assert len(set(draws)) == 4
