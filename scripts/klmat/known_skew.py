"""Try the Degree of Matthew Effect on exposures of known skew."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.metrics.exposure import spread
from itemfair.pipeline.job import Table, run


def main(items: Sequence[int], exponents: Sequence[float], table: Table) -> None:
    """The exposures are proportional to rank^−exponent, in catalogues of several sizes."""
    rows = (
        {"items": n, "exponent": exponent, **spread(np.arange(1.0, n + 1) ** -exponent)}
        for n in items
        for exponent in exponents
    )
    table.write(pd.DataFrame(rows))


run(main)
