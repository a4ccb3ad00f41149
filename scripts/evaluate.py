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
    own = job["dataset"]
    for path, cuts in zip(job.outputs, (own, job["figure2_cuts"].replace("own", own)), strict=True):
        curves = group_curves(X, fits, popularity_groups(X, job["medium"][cuts]))
        write_table(path, curves.assign(**job.pick("dataset", "method")))
