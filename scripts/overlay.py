"""Lay the authors' points over our curves."""

from itemfair.experiments.overlay import overlay
from itemfair.pipeline.job import current_job
from itemfair.tables import read_table, write_table

with current_job() as job:
    figures = {path.name.split("_")[0]: read_table(path) for path in job.inputs[1:]}
    write_table(job.outputs[0], overlay(read_table(job.inputs[0]), figures))
