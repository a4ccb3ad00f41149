"""Lay the authors' points over our curves."""

from itemfair.pipeline.job import current_job
from itemfair.studies.pca.overlay import overlay
from itemfair.tables import read_table, write_table

with current_job() as job:
    points, *curves = map(read_table, job.inputs)
    write_table(job.outputs[0], overlay(points, curves))
