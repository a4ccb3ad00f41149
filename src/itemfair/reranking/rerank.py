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
    max_loss: float | None = None,
    objective: str | None = None,
    power: int = 1,
    spare_light: bool | None = None,
    catalogue: Any = None,
    across: str | None = None,
    shares: Any = None,
    max_per_group: int | None = None,
    limits: Any = None,
    exclude: Any = None,
    keep_seen: bool = False,
) -> pd.DataFrame:
    """Choose n candidates for each user, so that the lists together serve more items.

    A concave welfare over the items is due to Antikacioglu and Ravi (2017) and Do et al. (2021).

    Args:
        candidates: a DataFrame or file of user, item, and rank or score; or a pair of users × depth
            arrays (ids, scores). Give each user ten times n or more.
        train: the interactions that the candidates were made from. With them, seen items are left
            out, light users are spared, and arrays get their ids.
        validation: others that were held out. A budget needs them; rules are priced on them.
        n: the length of a list.
        strength: how hard to pull. By default it is 0.1 for kl, 1 for takers and 0.7 for gini;
            and 0 if there are rules, and neither an objective nor shares.
        max_loss: a budget in place of a strength: the share of NDCG on validation data that the
            objective may cost, such as 0.02. It chooses the strength, the scale and the power.
        objective: "takers" for more items that someone chooses, "kl" for even exposure, or "gini"
            to aim at the Gini itself. By default it is takers under a budget, and otherwise kl.
        scale: for kl and gini. "user", the default, divides scores by the mean of the user's
            plain list, "all" by that of all plain lists, and "none" takes them as given.
        power: for kl and gini. 2 or 3 raises the scaled scores to it, which spares first places.
        spare_light: whether users with little history weigh more, so that their lists change less.
            By default they do, given `train`.
        groups: each item's one seller, author or genre, as a mapping, Series, DataFrame or file.
        catalogue: further items, such as new ones, as a sequence of ids, a DataFrame or a file.
        across: what the objective balances: "groups", by default if there are any, or "items".
        shares: the groups' targets in kl, which it implies: in proportion to their "items" (the
            default), "equal", their "demand" in the training data, or a mapping.
        max_per_group: the most items of one group that a list may hold.
        limits: a table or file of `item` or `group`, with `at_least` and `at_most`, in places over
            all lists or as a share such as "5%".
        exclude: the items that no list may hold, as ids or a file of them.
        keep_seen: whether a list may hold an item that its user has in the training data.

    Returns:
        The columns user, item, score and rank, with each list in order of score. Its `attrs` hold
        the objective and the strength; the certified `gap`; the `costs` of each rule; the number
        of `short_lists`; the `unknown_ids` of rules, which match no item; and with validation data,
        `validation_loss` and `validation_error`.
    """
    model = Reranker(
        n,
        strength,
        max_loss=max_loss,
        objective=objective,
        scale=scale,
        power=power,
        spare_light=spare_light,
        catalogue=catalogue,
        groups=groups,
        across=across,
        shares=shares,
        max_per_group=max_per_group,
        limits=limits,
        exclude=exclude,
        keep_seen=keep_seen,
    )
    table = model.batch(candidates, train, validation)[0]
    steps = model.costs_.dropna(axis=1, how="all")
    table.attrs = model.chosen_ | {
        "gap": model.gap_,
        "costs": steps.to_dict("index"),
        "short_lists": model.short_lists_,
        "unknown_ids": model.unknown_ids_,
    }
    if validation is not None:
        table.attrs["validation_loss"] = model.validation_loss_
        table.attrs["validation_error"] = model.validation_error_
    return table
