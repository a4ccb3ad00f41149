"""Tabulate Figures 1 to 4."""

from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.data.popularity import popularity_groups
from itemfair.pipeline.job import Table, run
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import METHODS
from itemfair.studies.pca.curves import group_curves, item_curves
from itemfair.studies.pca.mechanisms import error_curves, half_ranks


def main(
    matrices: list[Path],
    fits: list[Path],
    medium: dict[str, Any],
    figure2_cuts: str,
    artists: dict[str, Any],
    fig1a: Table,
    fig1b: Table,
    fig1c: Table,
    fig2: Table,
    fig3: Table,
    fig4: Table,
) -> None:
    data = {path.stem: Interactions.load(path) for path in matrices}
    solved = list(map(Fit.load, fits))
    (vanilla,) = (fit for fit in solved if fit.has(dataset="lastfm", method="vanilla"))
    fig1a.write(error_curves(data["lastfm"], vanilla.components, **artists), "item rank error")
    fig1b.write(half_ranks(data["lastfm"], vanilla.components))

    scored = {
        (dataset, method): item_curves(
            each.matrix, [fit for fit in solved if fit.has(dataset=dataset, method=method)]
        )
        for (dataset, each), method in product(data.items(), METHODS)
    }

    def curves(cuts: str, *methods: str) -> pd.DataFrame:
        return pd.concat(
            group_curves(
                *scored[dataset, method],
                popularity_groups(each.matrix, medium[dataset if cuts == "own" else cuts]),
            ).assign(dataset=dataset, method=method)
            for (dataset, each), method in product(data.items(), methods)
        )

    own, diagonal = curves("own", *METHODS), "dataset method group rank diagonal items"
    grouped = own.query("group != 'all' and method != 'column_normalized'")
    fig1c.write(grouped.query("dataset == 'lastfm' and method == 'vanilla'"), diagonal)
    fig2.write(curves(figure2_cuts, "vanilla", "item_weighted").query("group != 'all'"), diagonal)
    fig3.write(own.query("group == 'all'"), "dataset method rank auc undefined")
    fig4.write(grouped, "dataset method group rank auc items undefined")


run(main)
