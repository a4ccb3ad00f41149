"""`itemfair replicate`, from a file to its page. The data is synthetic, and the settings light."""

import re

import numpy as np
import pytest
import yaml
from helpers import contents, itemfair, projector, refused, succeeded, table
from pytest import approx
from sklearn.metrics import roc_auc_score

from itemfair.datasets.synthetic import long_tailed
from itemfair.pipeline.settings import replicated_files
from itemfair.studies.claim import select
from itemfair.tables import read_table

LIGHT = {
    "pca": {"robustness": {"shuffles": 2, "alphas": [0, 0.5]}},
    "klmat": {
        "published": {"rounds": 10, "seeds": 3, "grid": [1e-5, 1e-4, 1e-3]},
        "controlled": {"epochs": 5},
        "seeds": {"own": 2},
    },
    "controls": {"seeds": 2, "splits": 2},
}
HOSTILE = ["=1+1 <script>$x^$", "_数量", "overall"]


@pytest.fixture(scope="module")
def rows():
    """Ratings from 0 to 100, of items with awkward names."""
    drawn = long_tailed(150, 90, 5000, np.random.default_rng(0))
    titles = [f"{HOSTILE[item % 3]} {item}".removesuffix(" 2") for item in drawn["item"]]
    return drawn.assign(rating=(drawn.pop("value") - 1) * 25, title=titles)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("a reviewer's")
    rows.to_csv(folder / "<i>ratings.csv", index=False)
    (folder / "light.yaml").write_text(yaml.safe_dump(LIGHT))
    return folder


def replicate(folder, *flags, file="<i>ratings.csv", out="out"):
    light = "--configfile", "light.yaml", "--max-items", 30
    return itemfair("replicate", file, "--out", out, *light, *flags, cwd=folder)


@pytest.fixture(scope="module")
def out(folder):
    output = succeeded(replicate(folder))
    assert "warning" not in output and "left out" not in output
    return folder / "out"


def delivered(out):
    return {str(name) for name in contents(out) if name.parts[0] != "work"} - {
        ".itemfair-files.json"
    }


def test_each_figure_and_table_has_the_name_and_columns_of_ours(out):
    assert delivered(out) == set(replicated_files(ratings=True))
    assert {"report.html", "claims.csv", "leads.csv", "klmat/fig1_mae.png"} < delivered(out)
    for number in "1a", "1b", "1c", 2, 3, 4, 5, 7:
        (file,) = out.glob(f"pca/fig{number}_*.csv")
        assert set(table(f"pca/fig{number}_")) <= set(read_table(file))
    for number in 1, 2:
        (file,) = out.glob(f"klmat/fig{number}_*.csv")
        assert list(read_table(file)) == list(table(f"klmat/fig{number}_"))
        assert set(read_table(file).protocol) == {"published", "controlled"}


def test_figure_3_by_a_plain_computation(out, rows):
    X = rows.pivot(index="user", columns="item", values="rating").fillna(0)
    X = X[(X > 0).sum().sort_values(ascending=False, kind="stable").index[:30]]
    X = X[(X > 0).sum(axis=1) >= 5].to_numpy()
    C = X.T @ (np.sign(X) / np.linalg.norm(np.sign(X), axis=0))
    P = projector(np.linalg.eigh(C + C.T)[1].T[-6:])
    auc = read_table(out / "pca/fig3_auc.csv")
    assert len(auc) == 3 * 29  # the one cut alone
    expected = roc_auc_score(X > 0, X @ (P - np.diag(np.diag(P))))
    assert select(auc, method="item_weighted", rank=6).auc.item() == approx(expected, abs=1e-5)
    assert set(read_table(out / "pca/fig5_missing_data.csv")["rank"]) == {11}  # a tenth of 106


def test_errors_are_in_stars(out):
    assert read_table(out / "klmat/fig1_mae.csv").query("not unstable").value.between(0.3, 2).all()
    assert "0 to 100 count as 1 to 5" in (out / "report.html").read_text("utf-8")


def test_every_claim_gets_a_verdict(out):
    claims = read_table(out / "claims.csv")
    assert set(claims.paper) == {"pca", "klmat"}
    assert claims.verdict.isin(["reproduced", "partly", "not reproduced", "inconclusive"]).all()
    assert not claims.claim.str.contains("LastFM|MovieLens").any()
    assert all((out / name).is_file() for name in " ".join(claims.evidence).split())


def test_a_cut_that_is_too_small_is_left_out_of_the_curve_and_the_page_says_so(out):
    leads = read_table(out / "leads.csv")
    assert set(leads.cut) == {"top"} and len(leads) == 2 * 2 * 3 * 4
    assert "too small for the cut <code>spread" in (out / "report.html").read_text("utf-8")


def test_the_page_is_offline_and_users_text_stays_text(out):
    page = (out / "report.html").read_text("utf-8")
    assert len(re.findall('src="data:image/png', page)) == page.count("src=") == 16
    links = re.findall('href="(?!#|data:)([^"]*)"', page)
    assert links and all((out / link).is_file() for link in links)
    assert "&lt;i&gt;ratings.csv" in page and "<script" not in page and str(out) not in page
    names = read_table(out / "pca/fig1b_half_rank.csv")["item"]
    assert names.is_unique and "'=1+1 <script>$x^$ 0" in set(names)


def test_the_workflow_would_build_the_same_for_an_entry_of_its_config(folder, out, tmp_path):
    entry = {"path": str(folder / "<i>ratings.csv"), "max_items": 30}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(LIGHT | {"datasets": {"My-1": entry}}))
    target = "results/replicate/My-1/leads.csv"
    succeeded(itemfair("reproduce", target, "--configfile", "mine.yaml", cwd=tmp_path))
    assert read_table(tmp_path / target).lead.equals(read_table(out / "leads.csv").lead)


@pytest.mark.parametrize("name", ["report.html", "pca/fig3_auc.png"])
def test_a_file_of_the_users_is_not_overwritten(folder, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    refused(replicate(folder, out=tmp_path), "would overwrite", name)
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_a_size_past_the_limit_is_refused(folder, tmp_path):
    refused(replicate(folder, "--max-users", 20_001, out=tmp_path), "max_users", "20000")


def test_a_refusal_keeps_the_results_and_counts_withdraw_klmats(folder, out, rows):
    """This changes the results, so it stands last."""
    rows[rows.user < 30].to_csv(folder / "few.csv", index=False)
    before = {name: (out / name).read_bytes() for name in delivered(out)}
    refused(replicate(folder, file="few.csv"), "too small", "need 50")
    assert {name: (out / name).read_bytes() for name in delivered(out)} == before

    counts = rows.rename(columns={"rating": "quantity"}).sample(frac=1, random_state=0)
    counts.to_csv(folder / "orders.csv", index=False)
    assert "KL-Mat is left out" in succeeded(replicate(folder, file="orders.csv"))
    assert delivered(out) == set(replicated_files(ratings=False))
    assert "&#39;quantity&#39;, which is no usual name" in (out / "report.html").read_text("utf-8")
    assert set(read_table(out / "claims.csv").paper) == {"pca"}
    assert (out / "leads.csv").read_bytes() == before["leads.csv"]  # in any order of rows
