"""The committed article and the README say what the committed tables say."""

import re

import pytest
from helpers import ROOT

from itemfair.pipeline.settings import defaults, studies
from itemfair.studies.article.text import Article

ORDER = re.findall(r'"(\w+)"', re.search(r"STUDIES = .*", (ROOT / "Snakefile").read_text())[0])
STUDIES = {key: studies()[key] for key in ORDER if "figures" in studies()[key]}


@pytest.fixture(scope="module")
def article():
    return Article(ROOT / "figures", STUDIES, defaults(), as_in_papers=True).markdown()


def test_the_committed_article_follows_from_the_committed_tables(article):
    assert (ROOT / "docs/results.md").read_text("utf-8") == article


def test_the_readmes_findings_are_the_abstracts(article):
    abstract = article.partition("## Abstract")[2].partition("\n## ")[0]
    readme = (ROOT / "README.md").read_text("utf-8")
    findings = re.findall(r"^- .*", abstract, re.MULTILINE)
    assert len(findings) > 3
    assert re.findall(r"^- .*", readme, re.MULTILINE) == findings


def test_the_body_is_under_2500_words(article):
    body = re.sub(r"!\[.*|<[^>]+>|\(http[^)]*\)", "", article.partition("## References")[0])
    assert len(re.findall(r"\S*\w\S*", body)) < 2500


def test_every_figure_is_shown_and_states_its_result(article):
    for name, entry in (pair for study in STUDIES.values() for pair in study["figures"].items()):
        shown = f"**{entry['title']}.**" in article and "result" in entry
        assert shown or (f"{name}.png" in article and "published_fig" in name), name
