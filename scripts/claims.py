"""Judge the claims."""

from pathlib import Path

from itemfair.pipeline.job import current_job
from itemfair.report.verdicts import judge, load_tables
from itemfair.tables import write_table

with current_job() as job:
    write_table(
        job.outputs[0], judge(None if job["synthetic"] else load_tables(Path(job["folder"])))
    )
