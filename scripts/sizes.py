"""Measure the data sets."""

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.studies.pca.sizes import sizes
from itemfair.tables import write_table

with current_job() as job:
    records = {path.stem: Records.load(path) for path in job.inputs}
    write_table(job.outputs[0], sizes(records, job["steps"]))
