"""Run one seed of the controlled protocol."""

import pandas as pd

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.solvers.factorization import fit_cosine
from itemfair.solvers.rank_lasso import fit_alpha
from itemfair.storage import save_arrays
from itemfair.studies.klmat import controlled
from itemfair.tables import write_table

with current_job() as job:
    X, repeat = Records.load(job.inputs[0]).interactions().matrix, int(job["repeat"])
    settings = controlled.Settings(**job["controlled"])
    protocol = controlled.Protocol(X, settings, job["seed"], job["dataset"], repeat)
    baseline = fit_cosine(protocol.train, protocol.training)
    lasso, with_intercept = (
        fit_alpha(
            baseline,
            protocol.train,
            list_length=settings.list_length,
            intercept=intercept,
            **job["lasso"],
        )
        for intercept in (False, True)
    )
    table = controlled.figures(protocol, baseline, lasso.alpha, job["betas"], job["unstable_from"])
    summary = {
        "users": len(lasso.alpha),
        "nonzero": (lasso.alpha > 0).sum(),
        "r_squared": lasso.r_squared,
        "nonzero_with_intercept": (with_intercept.alpha > 0).sum(),
        "r_squared_with_intercept": with_intercept.r_squared,
        "converged": lasso.converged and with_intercept.converged,
        "penalised": 1 - table.skipped.min(),
    }
    labels = {"dataset": job["dataset"], "seed": repeat}
    write_table(job.outputs[0], table.assign(**labels))
    write_table(job.outputs[1], pd.DataFrame([labels | summary]))
    save_arrays(job.outputs[2], {"alpha": lasso.alpha})
