"""The page of a replication on a user's file."""

from pathlib import Path
from typing import Any

from itemfair.data.description import as_text
from itemfair.pipeline.settings import replicated, studies
from itemfair.report.html import data_uri, render
from itemfair.studies.claim import interval, select
from itemfair.studies.pca.cuts import highlighted
from itemfair.tables import read_table, unescaped


def replication_page(folder: Path, facts: dict[str, Any], synthetic: bool) -> str:
    """Sum up the tables and figures in a folder, with the images inside the page."""
    ratings = not facts["no_ratings"]
    claims = read_table(folder / "claims.csv").fillna("")
    matrices = read_table(folder / "skew.csv").set_index("cut").to_dict("index")
    choices = {"cut": facts["cut"], "values": "values", "ranks": "fixed", "baseline": "vanilla"}
    leads = select(read_table(folder / "leads.csv"), **choices)
    return render(
        "replication.html",
        "itemfair.studies.other_data",
        facts=facts,
        reading=as_text(facts["data"]),
        matrices=matrices,
        ranks=highlighted(matrices[facts["cut"]]["items"]),
        leads={row.users: interval(row).replace("-", "−") for _, row in leads.iterrows()},
        matthew=ratings and read_table(folder / "controls/rounds.csv").set_index("method").matthew,
        claims=claims.sort_values("kind", ascending=False, kind="stable").to_dict("records"),
        studies={key: study for key, study in studies().items() if key in set(claims.paper)},
        figures=replicated(ratings)["figures"],
        drawn_items=unescaped(
            read_table(folder / "pca/fig1a_item_error.csv")["item"].unique()[:-1]
        ),
        image=lambda name: data_uri((folder / f"{name}.png").read_bytes(), "image/png"),
        synthetic=synthetic,
    )
