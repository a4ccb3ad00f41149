"""Render the article from the committed figures, with no run: python -m itemfair.studies.article.

It rewrites a checkout's docs/results.md and figures/README.md, and puts the PDF and the HTML page
in results/committed.
"""

from itemfair.pipeline.agreement import COMMITTED
from itemfair.pipeline.code import ROOT
from itemfair.storage import write_text
from itemfair.studies.article.gallery import gallery
from itemfair.studies.article.text import Article, drawn_studies

if __name__ == "__main__":
    article, folder = Article.committed(), ROOT / "results/committed"
    write_text(ROOT / "docs/results.md", article.markdown())
    write_text(COMMITTED / "README.md", gallery(COMMITTED, drawn_studies(), True, False))
    write_text(folder / "report.html", article.html())
    (folder / "article.pdf").write_bytes(article.pdf())
    print(f"Wrote docs/results.md, figures/README.md, and the PDF and HTML in {folder}.")
