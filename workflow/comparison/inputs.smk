# The settings and input functions of the rules beside this file.

from itemfair.pipeline.code import missing_packages
from itemfair.registry import find_reranker, module_of, spelt_out

COMPARISON = config["comparison"]
FRONTIER = COMPARISON["frontier"]
COMPARED = [method for method in COMPARISON["methods"] if not missing_packages(method)]
TASK = {
    key: value
    for key, value in COMPARISON.items()
    if key not in ("methods", "datasets", "frontier")
}


def sweep_settings(frontier):
    """Return the part of a section `frontier` that its sweeps read. Check any names in it."""
    for key in {*frontier["rerankers"], *frontier["values"]} - {"all", *spelt_out(["all"])}:
        checked(find_reranker, key)
    elsewhere = "method", "depth", "gammas", "betas"
    return {key: value for key, value in frontier.items() if key not in elsewhere}


def reranker_modules(frontier):
    return map(module_of, spelt_out(frontier["rerankers"]))
