"""Our run against the output of the author's seeded program. No result derives from that output."""

import numpy as np
import pandas as pd

AUTHORS_RUN = 0  # the `seed` of the run that takes the very draws of the author's program
_MEASURES = {"fig1": "mae", "fig2": "matthew", "fig3": "mae", "fig4": "matthew"}
_COLUMNS = "figure dataset method x published value deviation tolerance matches"


def compare(points: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Put our `value` beside each of the author's. One that we lack does not match."""
    ours = (
        runs[runs.seed == AUTHORS_RUN]
        .rename(columns={"beta": "x"})
        .melt(["dataset", "method", "x"], ["mae", "matthew"], "measure")
    )
    table = points.astype({"x": float, "y": float}).assign(measure=points.figure.map(_MEASURES))
    table = table.merge(ours, how="left").rename(columns={"y": "published"})
    # Our KL-Mat descends the paper's loss and not the program's, which moves its error a little.
    loose = (table.measure == "mae") & (table.method == "klmat")
    table["deviation"] = table.value - table.published
    table["tolerance"] = np.where(loose, 1e-4, 1e-6)
    return table.assign(matches=table.deviation.abs() <= table.tolerance)[_COLUMNS.split()]


def without_training(points: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Compare the author's values for KL-Mat with those of its random start."""
    untrained = runs[runs.method == "klmat_untrained"].assign(method="klmat")
    return compare(points[points.method == "klmat"], untrained).assign(method="klmat_untrained")
