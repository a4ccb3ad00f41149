"""The advised model: fitted on all the data, and as code that does the same."""

from collections import Counter
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any

import itemfair
from itemfair.audit.options import AuditOptions
from itemfair.audit.settings import input_files
from itemfair.data.dates import as_date
from itemfair.data.interactions import Interactions
from itemfair.methods.base import Recommender
from itemfair.registry import find_plain
from itemfair.reranking.balanced import Balanced
from itemfair.reranking.trending import Trending
from itemfair.tuning.task import without_trend


def advised_model(
    advice: dict[str, Any], given: AuditOptions, settings: dict[str, Any], seed: int
) -> Balanced:
    method, (setting, trend) = find_plain(advice["method"]), without_trend(advice["setting"])
    model = method.for_comparison(settings)
    if "random_state" in model.get_params():
        model.set_params(random_state=seed)
    model.set_params(**method.arguments(setting))
    model = Trending(model, *trend) if trend else model
    options = advice["reranking"] | given.keywords()
    if "across" in options:
        options["groups"] = given.catalogue.given["groups"]
    if options["strength"]:
        options["shares"] = given.shares
    return Balanced(model, n=settings["list_length"], depth=advice["depth"], **options)


def fitted(model: Balanced, data: Interactions) -> Balanced:
    """Fit on the data without its notes, and with its times only if the model needs them."""
    X = data.matrix if _scoring(model).learns_values else data.matrix.sign()
    times = data.times if isinstance(model.estimator, Trending) else None
    return model.fit(replace(data, matrix=X, notes={}, times=times, repeats=None))


def short_names(source: dict[str, Any], given: dict[str, Any]) -> dict[str, str]:
    """Return each input's name, by its path. Only those that share a name keep their folder's."""
    paths = {*input_files(given | source["reading"] | {"path": source["path"]}).values()}
    counts = Counter(Path(path).name for path in paths)
    parts = {path: Path(path).absolute().parts[1:] for path in paths}
    return {path: "/".join(own[-min(counts[own[-1]], 2) :]) for path, own in parts.items()}


def as_code(
    model: Balanced, source: dict[str, Any], given: dict[str, Any], options: AuditOptions
) -> str:
    """Return Python that reads and filters the files as the audit did, and fits the model.

    `given` holds the shop's flags, and `options` what they were read as. Files go by their short
    names, since people pass the page on.
    """
    short, scoring = short_names(source, given), _scoring(model)
    kind, dated = type(scoring), isinstance(model.estimator, Trending)
    module = "itemfair" if getattr(itemfair, kind.__name__, None) is kind else kind.__module__
    reading = {
        key: short[value] if key == "names" else value for key, value in source["reading"].items()
    }
    imports = [f"import {name}" for name in dict.fromkeys(["itemfair", module])]
    lines = [
        f"data = {_call('itemfair.read_interactions', short[source['path']], **reading)}",
        "table = data.to_frame()" + "[['user', 'item', 'value']]" * (not dated),
        "table = table[table.value > 0]" + ".assign(value=1)" * (not kind.learns_values),
    ]
    for key, by in ("min_item_users", "item"), ("min_user_items", "user"):
        if (least := source["filters"][key]) > 1:
            lines.append(f"table = table[table.groupby({by!r}).value.transform('size') >= {least}]")

    files = {key: short[path] for key, path in input_files(given).items()}
    outer = {key: repr(files.get(key, value)) for key, value in _changed(model).items()}
    del outer["estimator"]
    readers: dict[str, tuple[Any, ...]] = {}
    encoding = given.get("encoding")
    if "groups" in outer and given.keys() & {"group", "encoding", "fill_groups"}:
        fill = [given["fill_groups"]] if "fill_groups" in given else []
        readers["groups"] = "read_memberships", given.get("group"), encoding, *fill
    if "shares" in outer and "shares" in files:
        readers["shares"] = "read_shares", *filter(None, [encoding])
    if "exclude" in files and (encoding or "sold_since" in given):
        readers["exclude"] = "read_catalogue", *filter(None, [encoding])
    if "catalogue" in files and (encoding or options.unchosen):
        readers["catalogue"] = "read_catalogue", *filter(None, [encoding])
    for key, (reader, *arguments) in readers.items():
        outer[key] = _call(f"itemfair.{reader}", files[key], *arguments)
    if options.unchosen and "catalogue" in files:
        outer["catalogue"] = f"[*{outer['catalogue']}, *{options.unchosen!r}]"
    if (since := options.sold_since) is not None:
        imports.insert(0, "import pandas as pd")
        lines += [
            f"since = pd.Timestamp({as_date(since)!r}).timestamp()",
            "unsold = data.items[(data.last_sold() < since) & data.items.isin(table['item'])]",
        ]
        if "exclude" in files:  # `read_catalogue` takes a first item such as "book" for a heading
            ids = options.catalogue.given["exclude"]
            first = f"{ids.name!r}, " if ids.name in ids else ""
            outer["exclude"] = f"[{first}*{outer['exclude']}, *unsold]"
        else:
            outer["exclude"] = "unsold"

    swept = scoring.arguments(scoring.grid)
    inner = _call(f"{module}.{kind.__name__}", **_changed(scoring, *swept))
    if isinstance(trend := model.estimator, Trending):
        inner = f"itemfair.Trending({inner}, half_life={trend.half_life}, power={trend.power})"
    keywords = "".join(f"    {key}={text},\n" for key, text in outer.items())
    lines += [f"model = itemfair.Balanced(\n    {inner},\n{keywords})"]
    return "\n".join([*imports, "", *lines, "lists = model.fit(table).recommend()"])


def _scoring(model: Balanced) -> Recommender:
    """Return the method inside the advised model, without any trend."""
    inner = model.estimator.estimator if isinstance(model.estimator, Trending) else model.estimator
    assert inner is not None
    return inner


def _changed(model: Recommender, *always: str) -> dict[str, Any]:
    """Return the arguments that are not the defaults, and some others."""
    usual = {key: each.default for key, each in signature(type(model)).parameters.items()}
    return {
        key: value
        for key, value in model.get_params(deep=False).items()
        if key in always or (value is not None if usual[key] is None else value != usual[key])
    }


def _call(function: str, /, *arguments: Any, **keywords: Any) -> str:
    texts = [*map(repr, arguments), *(f"{key}={value!r}" for key, value in keywords.items())]
    return f"{function}({', '.join(texts)})"
