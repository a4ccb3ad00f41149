import json

import numpy as np
import pandas as pd
import pytest
from helpers import contents, itemfair, ratings, refused, succeeded

from itemfair import ItemfairError, VanillaPCA, evaluate, split, write_report
from itemfair.metrics.exposure import gini
from itemfair.report.lorenz import lorenz_curve, lorenz_figure

pytestmark = pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")


def test_the_command_gives_what_the_function_gives(tmp_path):
    train, test = split(ratings())
    systems = {f"rank{rank}": VanillaPCA(rank).fit(train).recommend(n=5) for rank in (1, 4)}
    groups = pd.DataFrame({"item": train.items, "title": "", "stall": train.items % 3})
    tables = {"train": train.to_frame(), "test": test.to_frame(), "groups": groups}
    for name, table in (tables | systems).items():
        table.rename(columns={"rank": "k"}).to_csv(tmp_path / f"{name}.csv", index=False)
    line = "evaluate rank1.csv rank4.csv --train train.csv --test test.csv --n 5 --list-rank k"
    line += " --groups groups.csv"

    refused(itemfair(*line.split(), cwd=tmp_path), "groups.csv", "--group")
    line += " --group stall --out out"
    rows = json.loads(succeeded(itemfair(*line.split(), "--json", cwd=tmp_path)))
    expected = evaluate(systems, test, train=train, n=5, groups=groups[["item", "stall"]]).metrics
    pd.testing.assert_frame_equal(pd.DataFrame(rows), expected)
    written = pd.read_csv(tmp_path / "out/metrics.csv")
    pd.testing.assert_frame_equal(written, expected, check_dtype=False)

    before = contents(tmp_path / "out")
    text = succeeded(itemfair(*line.split(), cwd=tmp_path))
    assert contents(tmp_path / "out") == before
    for shown in text, (tmp_path / "out/report.html").read_text("utf-8"):
        assert f"{expected.tail_recall[1]:.3f}" in shown
        assert f"{expected.ndcg_difference_low[1]:+.4f}" in shown


def test_a_report_keeps_text_as_text_and_spares_other_files(tmp_path):
    odd = ["=1+1", "<b>bold</b>", r"_$\nothing$"]
    train = pd.DataFrame({"user": 1, "item": odd[:1]})
    lists = pd.DataFrame({"user": 1, "item": odd[2:], "rank": 1})
    test = pd.DataFrame({"user": 1, "item": odd[1:]})
    result = evaluate(
        dict.fromkeys(odd, lists), test, train=train, groups=dict(zip(odd, odd, strict=True))
    )
    write_report(result, tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;bold" in page
    assert "<b>" not in page
    assert "too few for a comparison" in page
    assert "'=1+1,'=1+1," in (tmp_path / "items.csv").read_text("utf-8")
    legend = lorenz_figure({name: np.ones(3) for name in odd}).legends[0]
    assert [text.get_text() for text in legend.texts[1:]] == [f"{n} (Gini 0.000)" for n in odd]

    (tmp_path / "items.csv").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(ItemfairError, match=r"items\.csv"):
        write_report(evaluate(lists, test, train=train), tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("items", [7, 50_000])
def test_the_area_above_the_lorenz_curve_is_half_the_gini(items):
    counts = np.random.default_rng(0).lognormal(sigma=3, size=items).astype(int)
    x, y = lorenz_curve(counts)
    assert len(x) <= 800
    assert 1 - np.diff(x) @ (y[1:] + y[:-1]) == pytest.approx(gini(counts), abs=1e-4)
