"""An audit's settings: its files, its own keys, and those that it shares with the comparison."""

from typing import Any

from itemfair.pipeline.settings import defaults

AUDIT_FILES = (
    *("report.html", "model.npz", "lists.csv", "effects.csv", "rules.csv"),
    *("costs.csv", "items.csv", "groups.csv", "metrics.csv", "mechanisms.csv", "auc.csv"),
)
FILTERS = ("min_item_users", "min_user_items")
SHOP = (
    *("catalogue", "groups", "group", "fill_groups", "across", "shares"),
    *("max_per_group", "limits", "exclude", "sold_since"),
)

# These are not in config.yaml, so that a key which a config holds is known to be its user's.
_CHEAPER = {
    "methods": [
        *("most_popular", "random", "ease"),
        *("vanilla", "column_normalized", "item_weighted", "scaled_pca"),
    ],
    "test_share": 0.2,
    "validation_share": 0.1,
    "list_length": 20,
    "max_users": 10_000,
    "validation_users": 2500,
    "grid": {
        "rank": [2, 4, 8, 16, 32, 64, 128],
        "ridge": [50, 500],
        "gamma": [-1.0],
        "scaling": [0.25],
    },
}


def audit_settings(config: dict[str, Any], ranks: list[int] | None = None) -> dict[str, Any]:
    """Lay over the defaults what was changed in `comparison`, then all of `audit`, then ranks."""
    usual = defaults()["comparison"]
    settings: dict[str, Any] = {"training": usual["training"], **_CHEAPER}
    shared = {k: v for k, v in _changed(config["comparison"], usual).items() if k in settings}
    for layer in shared, config["audit"], {"grid": {"rank": sorted(ranks)} if ranks else {}}:
        for key, value in layer.items():
            settings[key] = settings[key] | value if isinstance(value, dict) else value
    return settings | {"fixed": {}, "keep_ranks": bool(ranks)}


def input_files(entry: dict[str, Any]) -> dict[str, str]:
    """Return the keys of an entry of `datasets` that name files, with those files."""
    keys = "path", "names", "catalogue", "groups", "limits", "exclude", "shares"
    files = {key: entry[key] for key in keys if key in entry}
    if files.get("shares") in ("items", "equal", "demand"):
        del files["shares"]
    return files


def _changed(given: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _changed(value, usual.get(key, {})) if isinstance(value, dict) else value
        for key, value in given.items()
        if key not in usual or value != usual[key]
    }
