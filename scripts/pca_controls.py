"""Run three controls on one matrix."""

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.seeds import streams
from itemfair.studies.pca import controls as pca_controls
from itemfair.tables import write_table

with current_job(quiet=True) as job:
    X, gamma = Interactions.load(job.inputs[0]).matrix, job["gamma"]
    shuffles, splits = (
        streams(job["seed"], job["seeds"], key, job["dataset"]) for key in ("shuffled", "held_out")
    )
    tables = (
        pca_controls.shuffled(X, gamma, shuffles),
        pca_controls.held_out(X, gamma, splits, job["share"]),
        pca_controls.signs(X, gamma),
    )
    for path, table in zip(job.outputs, tables, strict=True):
        write_table(path, table.assign(dataset=job["dataset"]))
