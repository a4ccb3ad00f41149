"""Figures 2 and 3: the diagonal of P, and how well the entries that were fitted are predicted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from itemfair.interactions import Interactions
from itemfair.studies.pca2025.matrices import groups
from itemfair.studies.pca2025.methods import AUTHORS, fitted
from itemfair.studies.pca2025.metrics import item_metrics, specialization

COLUMNS = "dataset method group rank metric value"


def curves(train: Interactions, ranks: Sequence[int], gamma: float, length: int) -> pd.DataFrame:
    """Tabulate the means for all items and for each popularity group."""
    members = {"all": np.full(len(train.items), True)} | groups(train.matrix)
    rows: list[tuple[object, ...]] = []
    for method in AUTHORS:
        for model in fitted(method, train, ranks, gamma):
            rank, diagonal = model.n_components, (model.components_**2).sum(axis=0)
            each = item_metrics(model.interactions_.matrix, model.components_, length)
            items = pd.DataFrame(each | {"diagonal": diagonal})
            rows.append((method, "all", rank, "specialization", specialization(diagonal)))
            for group, inside in members.items():
                rows += [(method, group, rank, *mean) for mean in items[inside].mean().items()]
    return pd.DataFrame(rows, columns=COLUMNS.split()[1:])
