"""The committed pages say what the committed tables say, and the PDF says the same."""

from io import BytesIO

import pytest
from helpers import ROOT
from markdown_it import MarkdownIt
from pdfminer.high_level import extract_text
from pdfminer.pdfpage import PDFPage

from itemfair.report.html import templates
from itemfair.studies.article import typeset
from itemfair.studies.article.gallery import gallery
from itemfair.studies.article.numbering import Numbering
from itemfair.studies.article.text import DOCUMENTS, Article, drawn_studies

ARTICLE = Article.committed()
REFRESH = "run `python -m itemfair.studies.article`"


@pytest.fixture(scope="module")
def texts():
    return ARTICLE.markdown()


def test_the_committed_pages_follow_from_the_committed_tables(texts):
    for name, page in DOCUMENTS.items():
        assert (ROOT / "docs" / page).read_text("utf-8") == texts[name], REFRESH
    index = gallery(ROOT / "figures", drawn_studies(), as_in_papers=True, synthetic=False)
    assert (ROOT / "figures/README.md").read_text("utf-8") == index, REFRESH


def test_the_readmes_findings_follow_from_the_committed_tables():
    assert ARTICLE.findings().count("\n- ") > 3
    assert ARTICLE.findings() in (ROOT / "README.md").read_text("utf-8")


def test_every_figure_is_shown_once_and_the_pca_papers_keep_their_numbers(texts):
    whole = "".join(texts.values())
    for study in ARTICLE.studies.values():
        for name, entry in study["figures"].items():
            assert whole.count(f"{name}.png") == 1, name
            number, _, caption = (
                whole.partition(f"{name}.png")[2].partition("**Figure ")[2].partition(".")
            )
            assert f"{name}.png" in texts["article"] or entry["caption"] in caption[:2000]
            assert not name.startswith("pca/") or number == str(entry["number"])
    assert "not measured" not in whole


def test_the_pdfs_have_the_same_bytes_each_time_and_the_article_is_short():
    pdfs = ARTICLE.pdfs()
    assert pdfs == ARTICLE.pdfs()
    assert all(pdf.startswith(b"%PDF") and b"CreationDate" not in pdf for pdf in pdfs.values())
    assert len(list(PDFPage.get_pages(BytesIO(pdfs["article"])))) <= 15
    assert "Survives its control?" in extract_text(BytesIO(pdfs["article"]), maxpages=2)


def test_a_reference_finds_its_number_before_it_is_given_and_in_another_document():
    numbering = Numbering()
    ref, cite = numbering.ref, numbering.cite
    text = f"{ref('a')}, {ref('b')}; {cite('x', 'y')} {cite('y')}"
    for kind in "Section", "Subsection", "Section":
        numbering.next(kind)
    numbering.next("Subsection", "a")
    numbering.begin("S")
    numbering.next("Figure", "b")
    assert numbering.resolved(text) == "Section\xa02.1, Figure\xa0S1; [1, 2] [2]"


def test_a_users_text_stays_text_in_a_table():
    title = r'My *best* <b>_model_</b> | #panic("x") $a$ [1](b) \ `c` &amp; // d'
    cell = (
        templates().from_string("| Method |\n| --- |\n| {{ title | plain }} |").render(title=title)
    )
    tokens = MarkdownIt("commonmark").enable("table").parse(cell)
    (shown,) = [token for token in tokens if token.children][-1].children
    assert (shown.type, shown.content) == ("text", title)
    assert typeset.typeset(tokens, ROOT.joinpath).startswith(b"%PDF")
