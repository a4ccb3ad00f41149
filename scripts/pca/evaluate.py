"""Tabulate Figures 1 to 4."""

from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from itemfair.data.popularity import popularity_groups
from itemfair.pipeline.job import Table, run
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import METHODS
from itemfair.studies.pca.curves import group_curves, item_curves
from itemfair.studies.pca.cuts import PAPERS_CUT, Cut
from itemfair.studies.pca.mechanisms import error_curves, half_ranks, windows


def main(
    matrices: list[Path],
    fits: list[Path],
    medium: dict[str, Any],
    figure2_medium: dict[str, Any],
    artists: dict[str, Any],
    fig1a: Table,
    fig1b: Table,
    fig1c: Table,
    fig2: Table,
    fig3: Table,
    fig4: Table,
) -> None:
    cuts, solved = list(map(Cut.load, matrices)), list(map(Fit.load, fits))

    def fits_of(cut: Cut, method: str) -> list[Fit]:
        return [fit for fit in solved if fit.has(dataset=cut.dataset, method=method)]

    # The paper draws Figure 1 for its first data set alone, so those tables do not name it.
    in_figure1, named = (cuts[:1], "") if cuts[0].name == PAPERS_CUT else (cuts, "dataset")
    errors, halves = [], []
    for cut in in_figure1:
        components = fits_of(cut, "vanilla")[0].components
        drawn = error_curves(cut.data, components, **windows(cut, **artists))
        errors.append(drawn.assign(dataset=cut.dataset))
        halves.append(half_ranks(cut.data, components).assign(dataset=cut.dataset))
    fig1a.write(pd.concat(errors), f"{named} item rank error", users_text=bool(named))
    fig1b.write(pd.concat(halves), f"{named} item popularity half_rank", users_text=bool(named))

    scored = {(c, m): item_curves(c.matrix, fits_of(c, m)) for c, m in product(cuts, METHODS)}

    def curves(bounds: dict[str, Any], *methods: str) -> pd.DataFrame:
        return pd.concat(
            group_curves(
                *scored[cut, method], popularity_groups(cut.matrix, bounds.get(cut.dataset))
            ).assign(dataset=cut.dataset, method=method)
            for cut, method in product(cuts, methods)
        )

    own, diagonal = curves(medium, *METHODS), "dataset method group rank diagonal items"
    grouped = own.query("group != 'all' and method != 'column_normalized'")
    first = grouped[grouped.dataset.isin([cut.dataset for cut in in_figure1])]
    fig1c.write(first.query("method == 'vanilla'"), diagonal)
    fig2.write(curves(figure2_medium, "vanilla", "item_weighted").query("group != 'all'"), diagonal)
    fig3.write(own.query("group == 'all'"), "dataset method rank auc undefined")
    fig4.write(grouped, "dataset method group rank auc items undefined")


run(main)
