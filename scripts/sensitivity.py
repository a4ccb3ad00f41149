"""Vary how MovieLens is prepared."""

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.seeds import streams
from itemfair.studies.pca.controls import sensitivity
from itemfair.tables import write_table

with current_job(quiet=True) as job:
    table = sensitivity(
        Records.load(job.inputs[0]),
        streams=streams(job["seed"], job["seeds"], "sensitivity"),
        **job.pick("steps", "gamma", "share"),
    )
    write_table(job.outputs[0], table.assign(dataset="movielens"))
