"""How data sets and methods are called in figures and prose."""

NAMES = {
    "lastfm": "LastFM",
    "movielens": "MovieLens 1M",
    "movielens_small": "MovieLens small",
    "vanilla": "Vanilla PCA",
    "column_normalized": "Column-normalized PCA",
    "item_weighted": "Item-Weighted PCA",
    "vanilla_sign": "Vanilla, fitted on signs",
    "vanilla_binary": "Vanilla, all on signs",
    "item_weighted_binary": "Item-Weighted, all on signs",
    "klmat": "KL-Mat",
    "klmat_untrained": "KL-Mat, no training",
    "vanilla_mf": "Vanilla MF",
    "vanilla_mf_equal_rounds": "Vanilla MF, equal rounds",
    "exposure_kl": "Exposure-KL",
    "dot_product_mf": "Dot-product MF",
    "constant": "Constant",
    "most_popular": "Most popular",
    "random": "Random",
    "ease": "EASE",
}


def name_of(key: str) -> str:
    return NAMES.get(key, key)
