"""Fit LastFM under the error bound."""

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.studies.pca.sdp_checks import error_bounds
from itemfair.tables import write_table

with current_job() as job:
    X = Interactions.load(job.inputs[0]).matrix
    write_table(
        job.outputs[0], error_bounds(X, job["gamma"], job["cases"]).assign(dataset="lastfm")
    )
