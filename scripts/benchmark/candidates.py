"""Fit the method whose lists are re-ranked: on a standard split, or at each of a shop's cuts."""

from pathlib import Path
from typing import Any

from itemfair.data.interactions import Interactions
from itemfair.pipeline.job import Output, run
from itemfair.registry import find
from itemfair.studies.benchmark.protocol import LIST_LENGTH, shop_parts, standard_parts
from itemfair.studies.comparison.parts import save_splits


def main(data: Path, seed: int, settings: dict[str, Any], depth: int, candidates: Output) -> None:
    log, method = Interactions.load(data), find(settings["rerank"])
    if "cuts" in settings:
        splits = [shop_parts(log, cut, method, settings, depth, seed) for cut in settings["cuts"]]
    else:
        given = method.arguments(settings["given"].get(settings["rerank"], {}))
        model = method.for_comparison(settings).set_params(**given)
        splits = [standard_parts(log, model, max(depth, LIST_LENGTH), seed)]
    save_splits(candidates, splits)


run(main, quiet=True)
