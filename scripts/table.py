"""Gather one table from its parts."""

import pandas as pd

from itemfair.pipeline.job import current_job
from itemfair.tables import read_table, write_table

with current_job() as job:
    parts = pd.concat(map(read_table, job.inputs), ignore_index=True)
    for column, values in job["where"].items():
        parts = parts[parts[column].isin(values)]
    table = pd.DataFrame({c.split("=")[0]: parts[c.split("=")[-1]] for c in job["columns"]})
    write_table(job.outputs[0], table.assign(data="synthetic") if job["synthetic"] else table)
