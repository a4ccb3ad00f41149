import gzip

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import for_seeds
from pyarrow import parquet

from itemfair import ItemfairError
from itemfair.reading.lists import read_lists

EXPECTED = {"1": ["30", "10", "20"], "2": ["10", "30"]}
ROWS = [(1, 30, 9.5, 1), (1, 10, 0.25, 2), (1, 20, -3.0, 3), (2, 10, 1.125, 1), (2, 30, 1e-5, 2)]
FRAME = pd.DataFrame(ROWS, columns=["user_id", "item_id", "score", "rank"])


def as_dict(lists):
    items = np.split(lists.items[lists.columns].astype(str).to_numpy(), lists.indptr[1:-1])
    return {str(user): list(own) for user, own in zip(lists.users, items, strict=True)}


def lines(form):
    return "".join(form.format(*row) + "\n" for row in ROWS)


FILES = {
    "ours": "user,item,score,rank\n" + lines("{},{},{},{}"),
    "RecTools, with pandas' index": FRAME.to_csv(),
    "LensKit 0.x": "item,score,user,rank,Algorithm\n" + lines("{1},{2},{0},{3},ALS"),
    "ranks alone": "user,item,rank\n" + lines("{0},{1},{3}"),
    "blank scores": "user,item,score,rank\n" + lines("{0},{1},,{3}"),
    "Elliot": lines("{}\t{}\t{}"),
    "TREC": lines("{0} Q0 {1} {3} {2} run"),
    "TREC, with every rank 0": lines("{0}\tQ0\t{1}\t0\t{2}\trun"),
    "TREC, with every score 0": "".join(reversed(lines("{0} Q0 {1} {3} 0 a").splitlines(True))),
    "decimal commas": "user;item;score\n" + lines("{}; {} ;{}").replace(".", ","),
}


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_files_of_each_library_give_the_same_lists(tmp_path, text):
    (tmp_path / "plain").write_text(text)
    (tmp_path / "packed").write_bytes(gzip.compress(text.encode()))
    assert as_dict(read_lists(tmp_path / "plain")) == EXPECTED
    assert as_dict(read_lists(tmp_path / "packed")) == EXPECTED


def test_frames_of_each_library_give_the_same_lists(tmp_path):
    own = [rows.drop(columns="user_id").to_dict("records") for _, rows in FRAME.groupby("user_id")]
    native = pa.table({"user_id": [1, 2, 3], "items": [*own, []]})  # as LensKit saves them
    parquet.write_table(native, tmp_path / "native")
    FRAME.set_index(["user_id", "rank"]).to_parquet(tmp_path / "flat")
    for source in [
        FRAME,
        FRAME.astype("category"),
        FRAME.convert_dtypes(),
        FRAME.assign(score=np.nan),
        FRAME.set_index("user_id"),
        pa.table(FRAME),
        native,
        native.to_pandas(),
        pd.DataFrame({"user": list(EXPECTED), "items": list(EXPECTED.values())}),
        tmp_path / "native",
        tmp_path / "flat",
    ]:
        assert as_dict(read_lists(source)) == EXPECTED


@for_seeds(10)
def test_order_is_by_rank_then_score_then_id_if_the_rows_are_in_no_order(rng):
    table = pd.DataFrame(rng.integers([5, 30, 4, 3], size=(60, 4)), columns=FRAME.columns)
    table = table.drop_duplicates(["user_id", "item_id"])
    for keys in ["rank", "score"], ["rank"], ["score"]:
        by = ["user_id", *keys, "item_id"]
        expected = table.sort_values(by, ascending=[key != "score" for key in by])
        lists = read_lists(table[by])
        assert as_dict(read_lists(expected[by][::-1])) == as_dict(read_lists(expected[by]))
        assert lists.users[lists.rows].tolist() == expected.user_id.tolist()
        assert lists.items[lists.columns].tolist() == expected.item_id.tolist()
        assert lists.ranks.tolist() == (expected.groupby("user_id").cumcount() + 1).tolist()
        if "score" in keys:
            assert lists.scores.tolist() == expected.score.tolist()


def test_arrays_lose_their_padding_and_are_not_copied_without_it():
    ids = np.array([[2, 0, -1], [1, 2, 0]], np.int32)
    scores = np.array([[2, 1, np.nan], [3, np.finfo(np.float32).min, -np.inf]], np.float32)
    assert read_lists((ids, scores)).top(3).tolist() == [[2, 0, -1], [1, -1, -1]]
    assert np.shares_memory(read_lists(ids[1:]).columns, ids)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,item\n1,2\n", "No rank or score column.*--rank or --score"),
        ("user,item,score\n1,2,3\n\n1,3,high\n", "Line 4 has the score 'high'"),
        ("user,item,score\n1,2,3\n1,3,nan\n", "Line 3 has the score 'nan'"),
        ("user,item,score\n1,2,3\n1,,2\n", "Line 3 has no item id"),
        ("user,item,rank\n1,2,1\n1,2,2\n", "user '1' holds item '2' twice"),
        (lines("{0}\t{1}\t{3}"), "may hold ranks or scores"),
        (lines("{},{},{},{}"), "4 columns, which have no names"),
    ],
)
def test_doubtful_lists_are_refused(tmp_path, text, message):
    (tmp_path / "lists").write_text(text)
    with pytest.raises(ItemfairError, match=message):
        read_lists(tmp_path / "lists")


def test_columns_can_be_chosen(tmp_path):
    (tmp_path / "lists").write_text(lines("{3}\t{1}\t{0}"))
    assert as_dict(read_lists(tmp_path / "lists", rank=1, item=2)) == EXPECTED
    turned = FRAME.assign(rank=-FRAME["rank"]).rename(columns={"score": "p"})
    assert as_dict(read_lists(turned, score="p")) == EXPECTED


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ((np.ones((2, 2)), np.eye(2, dtype=int)), "in that order"),
        ((np.eye(2, dtype=int), np.ones(2)), "shape"),
        ((np.eye(2, dtype=int), np.full((2, 2), np.nan)), "NaN"),
        (np.zeros((2, 2), int), "twice"),
        (np.full((2, 2), -1), "padding"),
        ([[0, 1]], "got a list"),
    ],
)
def test_doubtful_arrays_are_refused(source, message):
    with pytest.raises(ItemfairError, match=message):
        read_lists(source)


def test_the_models_column_is_preferred_to_the_answers():
    answers = FRAME.drop(columns=["score", "rank"]).assign(rating=[1, 2, 3, 4, 5])
    for name in "y_pred", "scores", "prob", "prediction":
        for truth in "rating", "relevance":
            table = answers.rename(columns={"rating": truth}).assign(**{name: FRAME.score})
            assert as_dict(read_lists(table)) == EXPECTED
    for own in FRAME.score, [9, 8, 7, 6, 5]:
        with pytest.raises(ItemfairError, match=r"'rating' may hold the held-out .* 'mine'"):
            read_lists(answers.assign(mine=own))
    with pytest.raises(ItemfairError, match="could each hold the score"):
        read_lists(answers.rename(columns={"rating": "score"}).assign(prediction=FRAME.score))
    assert read_lists(answers.assign(rank=FRAME["rank"])).scores is None
    assert as_dict(read_lists(answers.assign(rating=FRAME.score, run=1))) == EXPECTED


def test_ties_keep_their_order_only_if_every_list_falls(tmp_path):
    table = pd.DataFrame({"user": [1, 2, 1, 2, 1], "item": [10, 10, 9, 9, 8], "score": 5})
    for scores, first in ([5, 5, 5, 5, 4], ["10", "9", "8"]), ([5, 4, 5, 5, 4], ["9", "10", "8"]):
        table.assign(score=scores).to_csv(tmp_path / "lists", index=False)
        for source in table.assign(score=scores), tmp_path / "lists":
            assert as_dict(read_lists(source))["1"] == first


def test_arrays_go_by_their_scores():
    ids, scores = np.array([[2, 0, 1], [1, 2, -1]]), np.array([[1, 3, 2], [1, 2, 9]], np.uint8)
    lists = read_lists((ids, scores))
    assert lists.top(3).tolist() == [[0, 1, 2], [2, 1, -1]]
    assert lists.scores.tolist() == [3, 2, 1, 2, 1]


@pytest.mark.parametrize("ranks", [[1, 2, 4, 1, 2], [0, 5, 9, 3, 4], [1.5, 1.5, 3, 1, 2]])
def test_unnamed_ranks_with_gaps_or_ties_are_not_taken_for_scores(ranks):
    table = pd.DataFrame(zip(FRAME.user_id, FRAME.item_id, ranks, strict=True))
    with pytest.raises(ItemfairError, match="may hold ranks or scores"):
        read_lists(table)


def test_unnamed_counts_are_scores():
    table = pd.DataFrame(zip(FRAME.user_id, FRAME.item_id, [7, 1, 1, 9, 4], strict=True))
    assert as_dict(read_lists(table)) == EXPECTED


def test_the_decimal_mark_settles_what_has_two_readings(tmp_path):
    def scores(*cells, **options):
        rows = "".join(f"1;{item};{cell}\n" for item, cell in enumerate(cells))
        (tmp_path / "lists").write_text("user;item;score\n" + rows)
        return read_lists(tmp_path / "lists", **options).scores.tolist()

    assert scores("1.200", "900", decimal=",") == [1200, 900]
    assert scores("1,200", "1,100", decimal=",") == [1.2, 1.1]
    assert scores("0.25", "0.5", decimal=",") == [0.5, 0.25]  # it was meant for another file
    with pytest.raises(ItemfairError, match=r"'1,200', whose mark .* --decimal"):
        scores("1,200", "1,100")
