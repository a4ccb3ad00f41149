"""Fit one PCA at every rank."""

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.tables import write_table

with current_job() as job:
    X = Interactions.load(job.inputs[0]).matrix
    fit = fit_pca(objective(X, job["method"], job["gamma"]))
    fit.save(job.outputs[0])
    write_table(job.outputs[1], fit.certificate)
