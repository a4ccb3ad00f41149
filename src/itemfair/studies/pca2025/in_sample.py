"""Figures 2 and 3: the diagonal of P, and how well the entries that were fitted are predicted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.data.interactions import Interactions
from itemfair.metrics.reconstruction import diagonals
from itemfair.studies.pca2025.matrices import groups
from itemfair.studies.pca2025.methods import AUTHORS, PCAs
from itemfair.studies.pca2025.metrics import item_metrics, specialization

COLUMNS = "dataset method group rank metric value"


def curves(train: Interactions, ranks: Sequence[int], gamma: float, length: int) -> pd.DataFrame:
    """Tabulate the means for all items and for each popularity group."""
    members = {"all": np.full(len(train.items), True)} | groups(train.matrix)
    rows: list[tuple[object, ...]] = []
    pcas = PCAs(train.matrix, ranks, gamma)
    for method in AUTHORS:
        components = pcas.components(method)
        each = item_metrics(pcas.rows(method), components, length, pcas.ranks)
        each["diagonal"] = diagonals(components)[pcas.ranks]
        for at, rank in enumerate(pcas.ranks):
            items = pd.DataFrame({metric: values[at] for metric, values in each.items()})
            peak = specialization(each["diagonal"][at])
            rows.append((method, "all", rank, "specialization", peak))
            for group, inside in members.items():
                rows += [(method, group, rank, *mean) for mean in items[inside].mean().items()]
    return pd.DataFrame(rows, columns=COLUMNS.split()[1:])
