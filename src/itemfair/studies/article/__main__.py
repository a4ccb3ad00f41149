"""Render the documents from the committed figures, with no run: python -m itemfair.studies.article.

It rewrites their pages in a checkout's docs/, and figures/README.md. It puts the PDFs and the HTML
page in results/committed.
"""

from itemfair.pipeline.agreement import COMMITTED
from itemfair.pipeline.code import ROOT
from itemfair.storage import write_text
from itemfair.studies.article.gallery import gallery
from itemfair.studies.article.text import DOCUMENTS, Article, drawn_studies

if __name__ == "__main__":
    article, folder = Article.committed(), ROOT / "results/committed"
    for name, text in article.markdown().items():
        write_text(ROOT / "docs" / DOCUMENTS[name], text)
    write_text(COMMITTED / "README.md", gallery(COMMITTED, drawn_studies(), True, False))
    write_text(folder / "report.html", article.html())
    for name, pdf in article.pdfs().items():
        (folder / f"{name}.pdf").write_bytes(pdf)
    print(f"Wrote the pages in docs/, figures/README.md, and the PDFs and HTML in {folder}.")
