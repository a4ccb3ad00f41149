# The settings and input functions of this study's rules.

KLMAT, CONTROLS = config["klmat"], config["controls"]
# Each figure's data set and measure. Those with no data set are drawn from a user's file.
KLMAT_FIGURES = {
    "fig1_mae_small": ("movielens_small", "mae"),
    "fig2_matthew_small": ("movielens_small", "matthew"),
    "fig3_mae_1m": ("movielens", "mae"),
    "fig4_matthew_1m": ("movielens", "matthew"),
    "fig1_mae": (None, "mae"),
    "fig2_matthew": (None, "matthew"),
}


def ratings(wildcards):
    return records_of(wildcards.dataset, "ratings")


def of_rated(scope, name):
    """Return a file of each data set in a scope's figures."""
    datasets = RATINGS if scope == PAPERS else [own_key(scope)]
    return [f"{R}/klmat/{dataset}/{name}" for dataset in datasets]


def constant(wildcards):
    """The config's constant prediction suits MovieLens. A user's ratings get their median."""
    return None if wildcards.dataset.startswith(OWN) else CONTROLS["constant"]


def both_protocols(wildcards):
    dataset = KLMAT_FIGURES[wildcards.figure][0] or own_key(wildcards.scope)
    return {name: f"{R}/klmat/{dataset}/{name}.csv" for name in ("published", "controlled")}
