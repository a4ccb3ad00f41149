"""Measure exposures of known skew."""

from itemfair.pipeline.job import current_job
from itemfair.studies.klmat.controls import known_skew
from itemfair.tables import write_table

with current_job() as job:
    write_table(job.outputs[0], known_skew(**job["skew"]))
