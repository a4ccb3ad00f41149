"""The committed pages say what the committed tables say, and the PDF says the same."""

import re

import pytest
from helpers import ROOT
from markdown_it import MarkdownIt

from itemfair.report.html import templates
from itemfair.studies.article import typeset
from itemfair.studies.article.gallery import gallery
from itemfair.studies.article.text import Article, drawn_studies

ARTICLE = Article.committed()
REFRESH = "run `python -m itemfair.studies.article`"


@pytest.fixture(scope="module")
def text():
    return ARTICLE.markdown()


def test_the_committed_pages_follow_from_the_committed_tables(text):
    assert (ROOT / "docs/results.md").read_text("utf-8") == text, REFRESH
    index = gallery(ROOT / "figures", drawn_studies(), as_in_papers=True, synthetic=False)
    assert (ROOT / "figures/README.md").read_text("utf-8") == index, REFRESH


def test_the_readmes_findings_are_the_articles(text):
    findings = re.findall(r"^- .*", text.partition("## Findings")[2].partition("\n## ")[0], re.M)
    readme = (ROOT / "README.md").read_text("utf-8")
    assert len(findings) > 3
    assert "\n".join(findings) in readme


def test_every_figure_is_shown_once_with_its_caption_and_its_result(text):
    for study in ARTICLE.studies.values():
        for name, entry in study["figures"].items():
            assert text.count(f"{name}.png") == 1, name
            assert f"**{entry['title']}.** {entry['caption']}" in text, name
    assert "not measured" not in text


def test_the_pdf_has_the_same_bytes_each_time_and_no_date():
    pdf = ARTICLE.pdf()
    assert pdf == ARTICLE.pdf()
    assert pdf.startswith(b"%PDF") and b"CreationDate" not in pdf


def test_a_users_text_stays_text_in_a_table():
    title = r'My *best* <b>_model_</b> | #panic("x") $a$ [1](b) \ `c` &amp; // d'
    cell = (
        templates().from_string("| Method |\n| --- |\n| {{ title | plain }} |").render(title=title)
    )
    tokens = MarkdownIt("commonmark").enable("table").parse(cell)
    (shown,) = [token for token in tokens if token.children][-1].children
    assert (shown.type, shown.content) == ("text", title)
    assert typeset.typeset(tokens, ROOT.joinpath).startswith(b"%PDF")
