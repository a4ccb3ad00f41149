"""A method that is one file of the user's takes part in everything."""

import base64
import os
import re
import subprocess
import sys

import pandas as pd
import pytest
from helpers import ROOT, itemfair, ratings, succeeded
from toy import Neighbours

from itemfair.registry import built_in
from itemfair.report import style
from itemfair.testing import LONG, Contract

ON_PATH = {"PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT / "tests")])}


class TestToy(Contract):
    estimator = Neighbours()


@pytest.fixture
def config(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "comparison: {datasets: [lastfm], methods: [most_popular, vanilla, toy.Neighbours]}"
    )
    return "--configfile", tmp_path / "mine.yaml"


def test_it_is_compared_and_drawn(tmp_path, config):
    target = "results/demo/figures/comparison/top_n.png"
    succeeded(itemfair("reproduce", "--demo", target, *config, cwd=tmp_path, env=ON_PATH))
    rows = pd.read_csv((tmp_path / target).with_suffix(".csv")).query("method == 'toy.Neighbours'")
    assert rows.power[rows.role == "tried"].unique().tolist() == [0.5, 1]


def test_it_is_audited_and_drawn(tmp_path, config):
    ratings().to_frame().to_csv(tmp_path / "a.csv", index=False)
    succeeded(itemfair("audit", tmp_path / "a.csv", "--out", tmp_path, *config, env=ON_PATH))
    page = (tmp_path / "report.html").read_text("utf-8")
    assert re.search(r"<td>Toy neighbours</td><td>power (0.5|1)</td>", page)
    drawings = re.findall(r'svg\+xml;base64,([^"]*)', page)
    assert any(b"Toy neighbours" in base64.b64decode(each) for each in drawings)


def test_no_two_methods_look_alike():
    other = type("Other", (Neighbours,), {})
    looks = [style.look(key) for key in (*built_in(), Neighbours.key, other.key)]
    assert (
        len({look.colour for look in looks}) == len({look.marker for look in looks}) == len(looks)
    )


def test_load_asks_for_a_class_that_is_not_imported(tmp_path):
    Neighbours().fit(LONG).save(tmp_path / "model")
    code = f"import itemfair; itemfair.load({str(tmp_path / 'model')!r})"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert re.search(r"holds a toy\.Neighbours.*Import the module", run.stderr)
