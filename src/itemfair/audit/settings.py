"""An audit's settings: its files, its own keys, and those changed for the comparison."""

from typing import Any

from itemfair.pipeline.settings import defaults

INPUTS = ("path", "names", "groups")  # the keys of an entry of `datasets` that name files
AUDIT_FILES = (
    *("report.html", "model.npz", "lists.csv"),
    *("costs.csv", "items.csv", "groups.csv", "metrics.csv", "mechanisms.csv", "auc.csv"),
)


def audit_settings(config: dict[str, Any], ranks: list[int] | None = None) -> dict[str, Any]:
    """Lay over the defaults what was changed in `comparison`, then in `audit`, then any ranks."""
    usual = defaults()
    settings = {"training": usual["comparison"]["training"], **usual["audit"]}
    for section in "comparison", "audit":
        for key, value in _changed(config[section], usual[section]).items():
            if key in settings:
                settings[key] = settings[key] | value if isinstance(value, dict) else value
    if ranks:
        settings["grid"] = settings["grid"] | {"rank": sorted(ranks)}
    return settings | {"fixed": {}, "keep_ranks": bool(ranks)}


def _changed(given: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _changed(value, usual.get(key, {})) if isinstance(value, dict) else value
        for key, value in given.items()
        if key not in usual or value != usual[key]
    }
