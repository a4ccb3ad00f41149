"""Lay the authors' points over our curves."""

from itemfair.pipeline.job import current_job
from itemfair.studies.pca.published_points import compare
from itemfair.tables import read_table, write_table

with current_job() as job:
    tables = {path.stem.split("_")[0]: read_table(path) for path in job.inputs[1:]}
    write_table(job.outputs[0], compare(read_table(job.inputs[0]), tables))
