"""Download one archive."""

from itemfair.data.fetch import download
from itemfair.data.sources import SOURCES
from itemfair.pipeline.job import current_job

with current_job() as job:
    download(SOURCES[job["dataset"]], job.outputs[0].parent).replace(job.outputs[0])
