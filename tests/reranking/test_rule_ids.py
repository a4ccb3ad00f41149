"""No id of a rule is mistyped in silence, wherever the rule is given. All data is synthetic."""

import unicodedata

import pandas as pd
import pytest
from helpers import for_seeds, ratings

from itemfair import (
    EASE,
    Balanced,
    ItemfairError,
    ItemfairWarning,
    Reranker,
    evaluate,
    rerank,
    split,
)

TABLE = ratings(users=60, items=40, draws=900).to_frame()
TABLE = TABLE.assign(item=TABLE["item"].map("0{}-Café".format))
TRAIN, TEST = split(TABLE)
CANDIDATES = EASE(20).fit(TRAIN).recommend(n=20)
SELLERS = {item: f"0{at % 4} Söhne" for at, item in enumerate(TRAIN.items)}
DOORS = [
    lambda **rules: rerank(CANDIDATES, 3, **rules),
    lambda **rules: Reranker(3, **rules).fit(CANDIDATES, train=TRAIN),
    lambda **rules: Balanced(EASE(20), None, n=3, **rules).fit(TRAIN),
    lambda **rules: evaluate(CANDIDATES, TEST, train=TRAIN, n=3, **rules),
]
RESPELLINGS = [
    str.upper,
    str.lower,
    " {}".format,
    "{}\u00a0".format,
    "0{}".format,
    lambda text: text.lstrip("0"),
    lambda text: unicodedata.normalize("NFD", text),
]
ITEMS = CANDIDATES["item"].unique().tolist()


@pytest.mark.parametrize("door", DOORS)
@for_seeds(25)
def test_respelling_any_id_stops_the_run_and_names_both(door, rng):
    ids = [*map(str, rng.choice(ITEMS, 5, replace=False)), "01 Söhne"]
    right = ids[at := rng.integers(len(ids))]
    ids[at] = wrong = rng.choice(RESPELLINGS)(right)
    limits = [{"item": ids[2], "at_least": 2}, {"item": ids[3], "at_most": 30}]
    limits += [{"group": ids[5], "at_most": "50%"}]
    groups = {ids[4] if item == right else item: name for item, name in SELLERS.items()}
    with pytest.raises(ItemfairError) as error:
        door(exclude=ids[:2], limits=limits, groups=groups if at == 4 else SELLERS)
    assert repr(wrong) in str(error.value) and repr(right) in str(error.value)


@pytest.mark.parametrize("door", DOORS)
def test_a_floor_needs_a_listed_item_and_real_twins_can_be_listed(door):
    for new in "new", ITEMS[0].upper():
        with pytest.raises(ItemfairError, match="catalogue"):
            door(limits=[{"item": new, "at_least": 2}])
        door(limits=[{"item": new, "at_least": 2}], catalogue=[new])


@pytest.mark.parametrize("door", DOORS)
def test_ids_that_match_nothing_are_counted(door):
    limits = [{"item": item, "at_most": 50} for item in (ITEMS[1], "capped")]
    with pytest.warns(ItemfairWarning, match="match no item: 2, such as 'gone', 'capped'"):
        found = door(exclude=[ITEMS[0], "gone"], limits=limits)
    if hasattr(found, "metrics"):
        assert found.metrics.unknown_in_rules[0] == 2
    else:
        model = getattr(found, "reranker_", found)
        unknown = found.attrs["unknown_ids"] if hasattr(found, "attrs") else model.unknown_ids_
        assert unknown == ["gone", "capped"]


@pytest.mark.parametrize("door", DOORS)
def test_two_spellings_of_a_group_stop_the_run(door):
    with pytest.raises(ItemfairError, match="both '01 SÖHNE' and '01 Söhne'"):
        door(groups=SELLERS | {ITEMS[0]: "01 SÖHNE"})


GROCER = pd.MultiIndex.from_product([range(12), ["tea", "jam", "book", "rye", "oats", "figs"]])
GROCER = GROCER.to_frame(False, ["user", "item"]).assign(rank=[*range(6)] * 12)
GONE = ["tea", "jam", "book", "rye"]


@pytest.mark.parametrize(
    "text",
    [
        "tea\njam\nbook\nrye\n",
        "book\ntea\njam\nrye\n",
        "Sold out\n\nProduct\ntea\njam\nbook\nrye\n",
        "\ufeffSKU\r\ntea\r\njam \r\nbook\r\nrye\r\n\r\n",
        pd.Series(GONE).to_csv(),
        pd.Series(GONE, name="gone").to_csv(),
        pd.Series(GONE, [7, 3, 9, 20], name="item").to_csv(sep=";"),
    ],
)
def test_a_file_of_exclusions_excludes_its_items(tmp_path, text):
    (tmp_path / "gone").write_bytes(text.encode())
    lists = rerank(GROCER, 3, exclude=tmp_path / "gone")
    assert set(lists["item"]) == {"oats", "figs"} and not lists.attrs["unknown_ids"]


def test_row_numbers_with_no_header_are_not_taken_for_ids(tmp_path):
    pd.Series([5, 3, 4]).to_csv(tmp_path / "gone", header=False)
    with pytest.raises(ItemfairError, match="may hold row numbers"):
        rerank(GROCER, 3, exclude=tmp_path / "gone")


def excluding(path):
    """Return the items that are left in a batch, and in a request."""
    with pytest.warns(ItemfairWarning, match="too few"):
        reranker = Reranker(6).fit(GROCER)
    lists = rerank(GROCER, 6, exclude=path), reranker.transform(GROCER, exclude=path)
    return [set(each["item"]) for each in lists]


@pytest.mark.parametrize("text", ["", "\n", "item\n", "\ufeffSKU\r\n", ",item\n", "sku,name\n,\n"])
def test_a_file_with_no_exclusions_excludes_nothing(tmp_path, text):
    (tmp_path / "gone").write_bytes(text.encode())
    assert excluding(tmp_path / "gone") == [set(GROCER["item"])] * 2


@pytest.mark.parametrize("kind", [str, int, float])
def test_nor_does_such_a_parquet_file(tmp_path, kind):
    pd.Series([], dtype=kind).to_frame("item").to_parquet(tmp_path / "gone")
    assert excluding(tmp_path / "gone") == [set(GROCER["item"])] * 2


@pytest.mark.parametrize("gone", [["book"], ["book", "tea"]])
def test_a_first_item_that_looks_like_a_heading_is_excluded(tmp_path, gone):
    (tmp_path / "gone").write_text("\n".join(gone))
    assert excluding(tmp_path / "gone") == [set(GROCER["item"]) - set(gone)] * 2


def test_spellings_that_print_alike_are_told_apart():
    with pytest.raises(ItemfairError, match=r"accents.*Cafe\\u0301.*Caf\\xe9"):
        rerank(CANDIDATES, 3, exclude=[unicodedata.normalize("NFD", ITEMS[0])])
    with pytest.raises(ItemfairError, match=r"both 7 and '7'\. Spell each"):
        rerank(GROCER, 3, groups={"tea": 7, "jam": "7"})


@pytest.mark.parametrize("text", ["a1,a2", "a1, a2, a3\n", "a1;a2", "a1\ta2", "book,tea", "7,3,9"])
def test_ids_on_one_line_are_not_taken_for_one_row(tmp_path, text):
    (tmp_path / "gone").write_text(text)
    with pytest.raises(ItemfairError, match="each id on a line of its own"):
        rerank(GROCER, 3, exclude=tmp_path / "gone")


@pytest.mark.parametrize(
    ("rule", "text"), [("exclude", '{"item": "tea"}'), ("limits", '{"item": "tea", "at_most": 0}')]
)
def test_json_lines_may_hold_one_rule(tmp_path, rule, text):
    (tmp_path / "rule").write_text(text)
    assert set(rerank(GROCER, 3, **{rule: tmp_path / "rule"})["item"]) == {"jam", "book", "rye"}
