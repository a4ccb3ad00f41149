"""Score one method's fits."""

from itemfair.evaluation.groups import popularity_groups
from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.solvers.fit import Fit
from itemfair.studies.pca.curves import group_curves
from itemfair.tables import write_table

with current_job() as job:
    X = Interactions.load(job.inputs[0]).matrix
    fits = [Fit.load(path) for path in job.inputs[1:]]
    curves = group_curves(X, fits, popularity_groups(X, job["medium"]))
    write_table(job.outputs[0], curves.assign(**job.pick("dataset", "method")))
