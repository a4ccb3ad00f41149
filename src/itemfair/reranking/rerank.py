"""Re-ranking anyone's lists in one call. This is our extension."""

from typing import Any

import pandas as pd

from itemfair.reranking.reranker import Reranker


def rerank(
    candidates: Any,
    n: int = 20,
    strength: float | None = None,
    scale: str | None = None,
    groups: Any = None,
    *,
    train: Any = None,
    validation: Any = None,
    **settings: Any,
) -> pd.DataFrame:
    """Choose n candidates for each user, so that the lists together serve more items.

    A concave welfare over the items is due to Antikacioglu and Ravi (2017) and Do et al. (2021).

    Args:
        candidates: a DataFrame or file of user, item, and rank or score; or a pair of users × depth
            arrays (ids, scores). Give each user ten times n or more.
        train: the interactions that the candidates were made from. With them, seen items are left
            out, light users are spared, and arrays get their ids.
        validation: others that were held out. A budget needs them; rules are priced on them.
        settings: `max_loss`, `objective`, `power`, `spare_light`, `across`, `shares`,
            `max_per_group`, `limits`, `exclude` and `keep_seen`. `help(Reranker.__base__)`
            describes these, and the arguments above.

    Returns:
        The columns user, item, score and rank, with each list in order of score. Its `attrs` hold
        the objective and the strength; the certified `gap`; the `costs` of each rule; the number
        of `short_lists`; and with validation data, `validation_loss` and `validation_error`.
    """
    model = Reranker(n, strength, scale=scale, groups=groups, **settings)
    table = model.fit_transform(candidates, train=train, validation=validation)
    steps = model.costs_.dropna(axis=1, how="all")
    table.attrs = model.chosen_ | {
        "gap": model.gap_,
        "costs": steps.to_dict("index"),
        "short_lists": model.short_lists_,
    }
    if validation is not None:
        table.attrs["validation_loss"] = model.validation_loss_
        table.attrs["validation_error"] = model.validation_error_
    return table
