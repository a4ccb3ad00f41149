"""The advised model: fitted on all the data, and as code that does the same."""

from dataclasses import replace
from inspect import signature
from typing import Any

import itemfair
from itemfair.data.interactions import Interactions
from itemfair.loading import find
from itemfair.methods.base import Recommender
from itemfair.reranking.balanced import Balanced

_PENALTY = ("strength", "objective")


def advised_model(advice: dict[str, Any], settings: dict[str, Any], seed: int) -> Balanced:
    advice = advice | {"objective": "takers"}
    method = find(advice["method"])
    model = method.for_comparison(settings)
    if "random_state" in model.get_params():
        model.set_params(random_state=seed)
    model.set_params(**method.arguments(advice["setting"]))
    return Balanced(
        model,
        **{key: advice[key] for key in (*_PENALTY, "depth")},
        n=settings["list_length"],
    )


def fitted(model: Balanced, data: Interactions) -> Balanced:
    """Fit on the data without its notes and times, which a saved model has no use for."""
    assert model.estimator is not None
    X = data.matrix if model.estimator.learns_values else data.matrix.sign()
    return model.fit(replace(data, matrix=X, notes={}, times=None))


def as_code(model: Balanced, path: str, reading: dict[str, Any], filters: dict[str, int]) -> str:
    """Return Python that reads and filters a file as the audit did, and fits the model."""
    assert model.estimator is not None
    kind = type(model.estimator)
    module = "itemfair" if getattr(itemfair, kind.__name__, None) is kind else kind.__module__
    inner = f"{module}.{kind.__name__}({_keywords(_given(model.estimator))})"
    outer = {key: getattr(model, key) for key in (*_PENALTY, "n", "depth")}
    source = ", ".join(filter(None, [repr(path), _keywords(reading)]))
    lines = [
        *(f"import {name}" for name in dict.fromkeys(["itemfair", module])),
        "",
        f"table = itemfair.read_interactions({source}).to_frame()",
        "table = table[table.value > 0]" + ".assign(value=1)" * (not kind.learns_values),
    ]
    for key, by in ("min_item_users", "item"), ("min_user_items", "user"):
        if filters[key] > 1:
            lines.append(
                f"table = table[table.groupby({by!r}).value.transform('size') >= {filters[key]}]"
            )
    lines += [
        f"model = itemfair.Balanced({inner}, {_keywords(outer)})",
        "lists = model.fit(table).recommend()",
    ]
    return "\n".join(lines)


def _given(model: Recommender) -> dict[str, Any]:
    """Return the arguments that were swept, and any others that are not the defaults."""
    swept = model.arguments(model.grid)
    usual = signature(type(model)).parameters
    arguments = model.get_params(deep=False).items()
    return {key: value for key, value in arguments if key in swept or value != usual[key].default}


def _keywords(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{key}={value!r}" for key, value in arguments.items())
