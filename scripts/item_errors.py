"""Tabulate the artists' errors."""

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.solvers.fit import Fit
from itemfair.studies.pca.mechanisms import error_curves, half_ranks
from itemfair.tables import write_table

with current_job() as job:
    data, components = Interactions.load(job.inputs[0]), Fit.load(job.inputs[1]).components
    write_table(job.outputs[0], error_curves(data, components, **job["artists"]))
    write_table(job.outputs[1], half_ranks(data, components))
