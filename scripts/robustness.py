"""Score one method with entries dropped, from the SDP's fits if they are given."""

from itertools import product

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.solvers.fit import Fit
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.studies.pca import missing_data as robustness
from itemfair.tables import write_table

with current_job(quiet=True) as job:  # ties are the rule at high alpha; the certificate lists them
    X = Interactions.load(job.inputs[0]).matrix
    samples = list(product(range(job["shuffles"]), job["alphas"]))
    ranks = job["sdp_ranks"] or range(1, X.shape[1], job["rank_step"])

    def fit(shuffle: int, alpha: float) -> Fit:
        sample = robustness.thinned(X, job["seed"], job["dataset"], shuffle, alpha)
        return fit_pca(objective(sample, job["method"], job["gamma"]), [*ranks, job["rank"]])

    if job["sdp_ranks"]:
        solved = zip(product(samples, ranks), job.inputs[1:], strict=True)
        fits = ((shuffle, alpha, Fit.load(path)) for ((shuffle, alpha), _), path in solved)
    else:
        fits = ((shuffle, alpha, fit(shuffle, alpha)) for shuffle, alpha in samples)
    scores = robustness.score(X, fits)
    tables = robustness.by_alpha(scores, job["rank"]), robustness.by_rank(scores, ranks), scores
    for path, table in zip(job.outputs, tables, strict=True):
        write_table(path, table.assign(**job.pick("dataset", "method")))
