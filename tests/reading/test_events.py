"""In a log of events, only the kinds that the user names are choices."""

import json

import pandas as pd
import pytest
from helpers import ROOT

from itemfair import EASE, ItemfairError, ItemfairWarning, from_frame, read_interactions
from itemfair.cli import main

pytestmark = pytest.mark.filterwarnings("error::itemfair.errors.ItemfairWarning")

EVENTS = ROOT / "tests/cases/events.csv"


@pytest.fixture(params=["file", "frame"])
def read(request, tmp_path):
    def read(content, named=True, **options):
        (tmp_path / "log").write_text(content)
        if request.param == "file":
            return read_interactions(tmp_path / "log", **options)
        return from_frame(pd.read_csv(tmp_path / "log", header=0 if named else None), **options)

    return read


def test_the_command_stops_and_then_counts_the_purchases(capsys):
    assert main(["inspect", str(EVENTS)])
    stop = capsys.readouterr().err
    assert "Column 'event' holds the events 'impression', 'purchase'" in stop
    assert "--keep-events" in stop
    assert not main(["inspect", str(EVENTS), "--keep-events", "purchase", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (found["interactions"], found["other_events"]) == (48, 36)


def test_a_model_does_not_learn_from_impressions():
    with pytest.raises(ItemfairError, match=r"`keep_events=`.*itemfair.from_frame"):
        EASE().fit(pd.read_csv(EVENTS))


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [("event_type", "sale", "seen"), ("behavior_type", 4, 1), ("kind", "Purchase", "impression")],
)
def test_the_column_is_known_by_its_name_or_its_words(read, column, good, bad):
    content = f"user,item,{column},quantity\n" + f"1,a,{good},2\n" * 1200 + f"1,b,{bad},\n"
    with pytest.raises(ItemfairError, match=f"Column '{column}' holds the events"):
        read(content)
    assert read(content, keep_events=good).items.tolist() == ["a"]
    assert read(content, event="none", value="none").items.tolist() == ["a", "b"]


def test_several_kinds(read):
    content = "user,item,what\n1,a,kauf\n1,b,korb\n1,c,gezeigt\n"
    for kinds in "kauf, korb", ["KAUF", "korb"]:
        assert read(content, keep_events=kinds).items.tolist() == ["a", "b"]
    with pytest.warns(ItemfairWarning, match="but not 'krob'"):
        read(content, keep_events="kauf,krob")
    with pytest.raises(ItemfairError, match="but not 'sale'"):
        read(content, event="what", keep_events="sale")
    with pytest.raises(ItemfairError, match="needs the column of events"):
        read(content, keep_events="sale")


def test_what_is_no_log_of_several_events(read):
    assert read("user,item,event\n1,a,purchase\n1,b,Purchase\n").matrix.nnz == 2
    assert read("user,item,rating,Action\n1,a,4,0\n1,b,3,1\n").matrix.sum() == 7
    assert read("user,item\n1,view\n1,cart\n", keep_events="purchase").matrix.nnz == 2


def test_a_category_in_column_3_is_not_the_rating(read):
    kinds = ["pv", "buy", "pv", "buy"]
    content = "".join(f"7,{i},{4756 + i},{kind},151154407{i}\n" for i, kind in enumerate(kinds))
    for log in content, content.replace("pv", "a").replace("buy", "b"):
        with pytest.raises(ItemfairError, match="may or may not be the values"):
            read(log, named=False)
    with pytest.raises(ItemfairError, match="holds the events 'buy', 'pv'"):
        read(content, named=False, value="none")
    data = read(content, named=False, value="none", keep_events="buy")
    assert (data.matrix.sum(), data.times.tolist()) == (2, [1511544071, 1511544073])


def test_guests_are_counted_apart_from_other_events(read):
    content = "user,item,event\n1,a,buy\n,a,buy\n,b,view\n1,b,view\n"
    with pytest.raises(ItemfairError, match=r"skip.anonymous"):
        read(content, keep_events="buy")
    notes = read(content, keep_events="buy", skip_anonymous=True).notes
    assert (notes["rows"], notes["other_events"], notes["anonymous"]) == (4, 2, 1)
