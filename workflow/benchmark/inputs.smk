# The input functions of the rules beside this file.

from itemfair.registry import TREND, module_of

BENCHMARK = config["benchmark"]
SPLITS = BENCHMARK["datasets"]
RERANKED = ({"online_retail": BENCHMARK["shop"]} if BENCHMARK["shop"]["cuts"] else {}) | SPLITS
DATED = {
    dataset: {"cuts": BENCHMARK[key]["cuts"], "months": months}
    for dataset, key, months in [("online_retail", "shop", 1), ("movielens_small", "films", 12)]
    if BENCHMARK[key]["cuts"]
}


def benchmark_task(wildcards):
    """Item-Weighted PCA is scored at the highest rank for each γ tried, which is its curve."""
    task = {key: BENCHMARK[key] for key in ("validation_share", "validation_users", "grid")}
    fixed = {"rank": max(task["grid"]["rank"])} if wildcards.method == "item_weighted" else {}
    return task | {"fixed": fixed, "training": config["comparison"]["training"]}
