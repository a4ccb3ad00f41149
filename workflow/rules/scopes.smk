# An experiment runs on one data set at a time. A `scope` is a folder in which the tables of several
# are gathered: the papers' own data, the six public sets, or one file of the user's.

from itemfair.datasets.dataset import OWN
from itemfair.studies.pca.cuts import CUTS, PAPERS_CUT

PAPERS, PUBLIC = "figures", "figures/other_data"
MATRICES, RATINGS = ["lastfm", "movielens"], ["movielens_small", "movielens"]
OTHER = config["other_data"]


wildcard_constraints:
    scope=f"{PAPERS}|{PUBLIC}|replicate/{NAME}",
    cut="|".join([PAPERS_CUT, *CUTS]),


def scoped(name):
    """Mark an output as a table that every scope has."""
    return table(name, "{scope}")


def own_key(scope):
    return OWN + scope.removeprefix("replicate/")


def cutting(dataset):
    """Return how a data set is cut. An entry of `datasets` may have settings of its own."""
    entry = config["datasets"][dataset.removeprefix(OWN)] if dataset.startswith(OWN) else {}
    return {key: entry.get(key, OTHER[key]) for key in ("cut", "max_items", "max_users")}


def cut_size(dataset):
    return {key: value for key, value in cutting(dataset).items() if key != "cut"}


def own_facts(scope):
    """Return what only reading a user's file can tell: its cuts, and whether it holds ratings."""
    job = checkpoints.replicate_read.get(name=scope.removeprefix("replicate/"))
    return json.loads(Path(job.output.facts).read_bytes())


def shown_cuts(scope):
    """Return the (cut, data set) of each matrix in a scope's PCA figures."""
    if scope == PAPERS:
        return [(PAPERS_CUT, dataset) for dataset in MATRICES]
    datasets = OTHER["datasets"] if scope == PUBLIC else [own_key(scope)]
    return [(cutting(dataset)["cut"], dataset) for dataset in datasets]


def every_cut(scope):
    """Return the same for its specification curve."""
    if scope == PAPERS:
        return shown_cuts(PAPERS)
    if scope == PUBLIC:
        return shown_cuts(PAPERS) + [(cut, each) for each in OTHER["datasets"] for cut in CUTS]
    return [(cut, own_key(scope)) for cut in own_facts(scope)["cuts"]]


def records_of(dataset, kind="records"):
    """A user's file has its `records`, and its `ratings` in stars."""
    if dataset.startswith(OWN):
        return f"{R}/data/own/{dataset.removeprefix(OWN)}/{kind}.npz"
    return f"{R}/data/{dataset}.npz"
