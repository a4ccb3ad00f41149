"""The article, its supplement and the report on our extension.

One Markdown source gives each as a page of docs/, as a PDF, and as part of one self-contained page.
The prose states what we found with the papers' settings, with each number read from a table. Under
other settings the prose is left out, and the verdicts, figures and tables stand alone.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd
import yaml
from markdown_it import MarkdownIt

from itemfair.datasets.dataset import find_dataset
from itemfair.pipeline import settings
from itemfair.pipeline.agreement import COMMITTED, Agreement
from itemfair.report.html import data_uri, render, templates
from itemfair.studies.article.numbering import Numbering
from itemfair.studies.article.provenance import Provenance
from itemfair.studies.article.typeset import typeset
from itemfair.studies.claim import NotMeasured, select
from itemfair.tables import read_table
from itemfair.tuning.leaderboard import leaderboard

# Each document's template and PDF have its name. This is its page in docs/.
DOCUMENTS = {"article": "results.md", "supplement": "supplement.md", "extension": "extension.md"}
_KINDS = {".csv": "text/csv", ".png": "image/png"}


class Article:
    """The documents on a folder of figures. An `optional` study is quoted as it is committed."""

    def __init__(
        self, folder: Path, studies: dict[str, Any], config: dict[str, Any], as_in_papers: bool
    ) -> None:
        self.folder, self.config, self.as_in_papers = folder, config, as_in_papers
        self.studies = {
            key: study | {"figures": _in_article(study["figures"])}
            for key, study in studies.items()
            if as_in_papers or not study["optional"]
        }
        optional = (study for study in self.studies.values() if study["optional"])
        self.quoted = {name for study in optional for name in (*study["tables"], *study["figures"])}

    @classmethod
    def committed(cls) -> Self:
        config = settings.scientific(settings.defaults())
        return cls(COMMITTED, drawn_studies(), config, as_in_papers=True)

    def markdown(self) -> dict[str, str]:
        return self._texts("markdown", None, DOCUMENTS)

    def findings(self) -> str:
        """Return the README's list of findings, which is in plain words."""
        return self._texts("markdown", None, ["findings"])["findings"]

    def html(self, agreement: Agreement | None = None, run: Provenance | None = None) -> str:
        texts = "\n".join(self._texts("html", agreement, DOCUMENTS).values())
        title, _, body = _converter().render(texts).partition("</h1>")
        return render(
            "article.html",
            "itemfair.studies.article",
            title=title + "</h1>",
            body=body,
            synthetic=self.config["synthetic"] is not None,
            agreement=agreement,
            run=run,
            settings=yaml.safe_dump(self.config, default_flow_style=None, width=80),
        )

    def pdfs(self, agreement: Agreement | None = None) -> dict[str, bytes]:
        texts = self._texts("pdf", agreement, DOCUMENTS)
        return {name: typeset(_converter().parse(texts[name]), self._file) for name in texts}

    def _file(self, name: str) -> Path:
        return (COMMITTED if name.rpartition(".")[0] in self.quoted else self.folder) / name

    def _texts(
        self,
        medium: Literal["markdown", "html", "pdf"],
        agreement: Agreement | None,
        names: Iterable[str],
    ) -> dict[str, str]:
        table = cache(lambda name: read_table(self._file(f"{name}.csv")))

        def rows(name: str, **values: Any) -> pd.DataFrame:
            return select(table(name), **values) if values else table(name)

        def address(name: str) -> str:
            if medium == "html":
                return data_uri(self._file(name).read_bytes(), _KINDS[Path(name).suffix])
            return name if medium == "pdf" else f"../figures/{name}"

        claims = table("claims").fillna("")
        facts = {
            "rows": rows,
            "at": lambda name, **values: rows(name, **values).iloc[0],
            "claim": claims.set_index("key").to_dict("index"),
            "config": self.config,
            "rank": self.config["pca"]["robustness"]["rank"],
            "dataset_title": lambda key: find_dataset(key).title,
        }

        def fill(sentence: str) -> str:
            try:
                return templates().from_string(sentence).render(**facts).strip()
            except NotMeasured:
                return "Part of this was not measured in this run."

        numbering, texts = Numbering(), {}
        context = facts | {
            "fill": fill,
            "claims": claims.to_dict("records"),
            "studies": self.studies,
            "figures": {name: f for s in self.studies.values() for name, f in s["figures"].items()},
            "shown": [],
            "leaderboard": leaderboard,
            "address": address,
            "medium": medium,
            "agreement": agreement,
            "prose": self.as_in_papers,
            "synthetic": self.config["synthetic"] is not None,
            **{"numbering": numbering, "ref": numbering.ref, "cite": numbering.cite},
        }
        for name in names:
            numbering.begin("S" * (name == "supplement"))
            texts[name] = render(f"{name}.md", "itemfair.studies.article", **context)
        return {name: numbering.resolved(text) for name, text in texts.items()}


def drawn_studies() -> dict[str, Any]:
    """Return the studies that have figures, under the papers' settings."""
    planned = settings.planned(settings.defaults())
    return {key: study for key, study in planned.items() if study["figures"]}


def _in_article(figures: dict[str, Any]) -> dict[str, Any]:
    return {name: entry for name, entry in figures.items() if entry.get("in_article", True)}


def _converter() -> MarkdownIt:
    converter = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
    converter.validateLink = lambda url: True  # type: ignore[method-assign]  # ours, and data:
    return converter
