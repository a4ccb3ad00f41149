"""Parse one data set, and remember the local folder that held it."""

from pathlib import Path

from itemfair.datasets.records import read_records
from itemfair.pipeline.job import current_job
from itemfair.storage import write_text

with current_job() as job:
    files = job.inputs or [Path(path) for path, *_ in job["local"]]
    read_records(job["dataset"], files, verify=job["verify"]).save(job.outputs[0])
    if job["folder"]:
        write_text(job.outputs[0].with_name("folder.txt"), job["folder"])
