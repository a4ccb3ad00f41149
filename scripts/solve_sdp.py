"""Solve one SDP. The sample is "full", or "drop{alpha}-{shuffle}"."""

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.solvers.objective import objective
from itemfair.solvers.sdp import fit_sdp
from itemfair.studies.pca.missing_data import thinned
from itemfair.tables import write_table

with current_job() as job:
    X = Interactions.load(job.inputs[0]).matrix
    if job["sample"] != "full":
        alpha, _, shuffle = job["sample"].removeprefix("drop").rpartition("-")
        X = thinned(X, job["seed"], job["dataset"], int(shuffle), float(alpha))
    fit = fit_sdp(
        objective(X, "item_weighted", job["gamma"]),
        int(job["rank"]),
        trace_constraint=job["trace"],
        **job.pick("solver", "slack", "options"),
    )
    fit.save(job.outputs[0])
    write_table(job.outputs[1], fit.certificate)
