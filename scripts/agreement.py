"""Compare one SDP fit with the eigendecomposition."""

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.solvers.fit import Fit
from itemfair.studies.pca.sdp_checks import agreement
from itemfair.tables import write_table

with current_job() as job:
    X = Interactions.load(job.inputs[0]).matrix
    table = agreement(X, job["gamma"], Fit.load(job.inputs[1]))
    write_table(job.outputs[0], table.assign(dataset=job["dataset"]))
