"""The workflow as a wheel installs it: run alone, and as a module of another Snakefile."""

import re
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from helpers import ROOT, itemfair, python, refused, succeeded

from itemfair.studies.article.text import Article
from itemfair.tables import read_table


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(folder / "site packages")
    return folder / "site packages"


def test_the_wheel_carries_a_workflow_that_runs(site, tmp_path):
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"itemfair"}
    target = "results/demo/figures/pca/fig6_singular_value.csv"
    run = itemfair("reproduce", "--demo", target, cwd=tmp_path, env={"PYTHONPATH": str(site)})
    assert str(site / "itemfair/_workflow") in succeeded(run)
    assert (tmp_path / target).is_file()


def test_a_checkouts_snakefile_runs_its_own_edits_whatever_is_installed(site, checkout):
    def edit(name, old, new):
        (checkout / name).write_text(
            (checkout / name).read_text("utf-8").replace(old, new), "utf-8"
        )

    edit("config/config.yaml", "2500, 5000, 10000, 25000, 50000, 100000", "7")
    edit("scripts/pca/bernoulli.py", "**sizes)", "**sizes).assign(script='edited')")
    edit("src/itemfair/studies/pca/bernoulli.py", '"limit"]', '"module"]')
    target, installed = "results/figures/pca/fig6_singular_value.csv", {"PYTHONPATH": str(site)}
    succeeded(python("-m", "snakemake", target, cwd=checkout.path, env=installed))
    table = read_table(checkout / target)
    assert (table.users.iloc[-1], *table.columns[-2:]) == (7, "module", "script")

    run = itemfair("reproduce", target, cwd=checkout.path, env=installed)
    refused(run, "is a checkout", str(site), "pip install -e .")
    (checkout / "src").rename(checkout / "elsewhere")
    run = python("-m", "snakemake", target, cwd=checkout.path, env=installed)
    refused(run, "This Snakefile is in", str(site), "pip install -e .")


def test_the_wheel_carries_what_the_article_compares_with_and_quotes(site):
    studies = Article.committed().studies.values()
    wanted = ["claims.csv", *(f"{name}.csv" for study in studies for name in study["tables"])]
    quoted = [name for study in studies if study["optional"] for name in study["figures"]]
    wanted += [f"{name}.{kind}" for name in quoted for kind in ("png", "pdf")]
    assert [
        name for name in wanted if not (site / "itemfair/_workflow/figures" / name).exists()
    ] == []


def test_the_docs_snakefile_uses_the_workflow_as_a_module(site, tmp_path):
    page = (ROOT / "docs/workflow.md").read_text("utf-8")
    (snakefile,) = re.findall(r"```snakemake\n(.*?)```", page, re.DOTALL)
    (tmp_path / "Snakefile").write_text(snakefile)
    run = python("-m", "snakemake", "--cores", 1, cwd=tmp_path, env={"PYTHONPATH": str(site)})
    assert re.findall(r"Finished jobid.*Rule: (\w+)", succeeded(run)) == [
        "itemfair_bernoulli",
        "last_row",
    ]
    assert (tmp_path / "last_row.csv").read_text().startswith("1000,")  # the module's own setting
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"Snakefile", ".snakemake", "replication", "last_row.csv"}
