import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from itemfair import ItemfairError
from itemfair.reading.catalogue import match_catalogue
from itemfair.reading.groups import read_catalogue, read_memberships


def read_groups(source, items, group=None):
    return match_catalogue(items, groups=read_memberships(source, group)).on(items).groups


def test_groups_in_each_form_give_the_same_shares(tmp_path):
    (tmp_path / "movies").write_text("movieId,title,genres\n1,A,x|y\n2,B,y\n3,C,\n9,D,z\n")
    (tmp_path / "bare").write_text("1\tx\n1\ty\n2\ty\n2\ty\n")
    table = pd.DataFrame({"seller": [*"xyy"], "item": [1, 1, 2]})
    for source in [
        {1: ["x", "y"], 2: "y", 3: None},
        pd.Series({"1": "x | y", "2": "y"}),
        table,
        pa.table(table),
        table.set_index("item"),
        table.set_index("item").seller.astype("category"),
        tmp_path / "movies",
        tmp_path / "bare",
    ]:
        groups = read_groups(source, pd.Index([1, 2, 3]))
        filled = groups.shares.sum(axis=0) > 0  # z has only an item that is not asked for
        assert list(groups.names[filled]) == ["x", "y", "(no group)"]
        assert groups.shares.toarray()[:, filled].tolist() == [[0.5, 0.5, 0], [0, 1, 0], [0, 0, 1]]


def test_doubtful_groups_are_refused():
    table = pd.DataFrame({"item": [1], "seller": "x", "brand": "y"})
    with pytest.raises(ItemfairError, match="holds the groups"):
        read_groups(table, pd.Index([1]))
    assert list(read_groups(table, pd.Index([1]), group="brand").names) == ["y"]
    with pytest.raises(ItemfairError, match=r"look like 1, .* like 'a'"):
        read_groups({"a": "x"}, pd.Index([1]))


@pytest.mark.parametrize(
    "text",
    [
        ",listing_id,genres\n0,1,7\n1,2,7\n2,3,8\n",
        "artist_id,track_id\n7,1\n7,2\n8,3\n",
        "track_id,artist_id\n1,7\n2,7\n3,8\n",
        "id,artist\n1,7\n2,7\n3,8\n",
        "id,title,genres\n1,a,7\n2,b,7\n3,c,8\n",
        "id,item,seller\n3,1,7\n1,2,7\n2,3,8\n",
    ],
)
def test_the_groups_items_are_found(tmp_path, text):
    (tmp_path / "groups").write_text(text)
    for source in tmp_path / "groups", pd.read_csv(tmp_path / "groups"):
        groups = read_groups(source, pd.Index([1, 2, 3]))
        assert groups.names[groups.shares.indices].map(str).tolist() == ["7", "7", "8"]


def test_groups_that_may_be_of_other_items_are_refused():
    table = pd.DataFrame({"movieId": [2, 1], "genres": ["x", "y"], "id": [1, 2]})
    with pytest.raises(ItemfairError, match="'movieId', 'id' could each hold the items"):
        read_groups(table, pd.Index([1, 2]))
    with pytest.raises(ItemfairError, match="Only 1 of the 3 items are in the groups"):
        read_groups({1: "x", 8: "x", 9: "y"}, pd.Index([1, 2, 3]))
    for records in [{"id": 7}], "[{'id': 7}]":
        with pytest.raises(ItemfairError, match="plain list"):
            read_groups({1: records}, pd.Index([1]))
    assert list(read_groups({1: "x"}, pd.Index([1, 2, 3])).names) == ["x", "(no group)"]


def names_of(source, count):
    groups = read_groups(source, pd.RangeIndex(count))
    return [list(groups.names[row > 0]) for row in groups.shares.toarray()]


GENRES = [["Children's", "Film Noir"], ["Film Noir"], ["(no group)"]]


@pytest.mark.parametrize(
    ("label", "cells", "expected"),
    [
        ("genres", ["Children's|Film Noir", "Film Noir", "(no genres listed)"], GENRES),
        ("genres", [str(GENRES[0]), json.dumps(GENRES[1]), "[]"], GENRES),
        ("genres", [str(np.array(GENRES[0])), "('Film Noir',)", "null"], GENRES),
        ("genres", ["[Children's, Film Noir]", '{"Film Noir"}', "[NULL]"], GENRES),
        ("kind", ["Children's, Film Noir", "Film Noir", r"\N"], GENRES),
        ("genres", ["a,b", "c"], [["a", "b"], ["c"]]),
        ("genres", [r'["Caf\u00e9", "a, b"]'], [["Café", "a, b"]]),
        ("seller", ["Smith, Jones", "Jones", "NA"], [["Smith, Jones"], ["Jones"], ["NA"]]),
        ("group", ["Smith, Inc.", "Li, Inc.", "Li"], [["Smith, Inc."], ["Li, Inc."], ["Li"]]),
        ("group", ["[A] and [B]", "(c)"], [["[A] and [B]"], ["(c)"]]),
    ],
)
def test_a_cell_gives_its_names(tmp_path, label, cells, expected):
    table = pd.DataFrame({"item": range(len(cells)), label: cells})
    table.to_csv(tmp_path / "groups", index=False)
    kept = json.dumps(read_memberships(table).to_dict())  # without the column's name
    (tmp_path / "json").write_text(kept)
    for source in table, tmp_path / "groups", tmp_path / "json":
        assert names_of(source, len(cells)) == expected


def test_a_catalogue_in_each_form(tmp_path):
    texts = [
        "7\n8\n",
        "Our range\n\nStockCode\n7.0\n\n8\n7\n",
        '"item",\n"7",\n"8",\n',
        "price,sku\n1,7\n2,8\n",
    ]
    for number, text in enumerate(texts):
        (tmp_path / str(number)).write_text(text)
    table = pd.DataFrame({"title": [*"ab"], "item_id": [7, 8]})
    for source in [*tmp_path.iterdir(), [7, 8, 7], {7, 8}, table, table.item_id, pa.table(table)]:
        assert sorted(map(str, read_catalogue(source))) == ["7", "8"]
    assert read_catalogue([]).empty
    with pytest.raises(ItemfairError, match="sequence of ids"):
        read_catalogue(table.item_id > 7)
