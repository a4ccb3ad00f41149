"""Download one archive. The output is a copy, since Snakemake deletes it before any rerun."""

import shutil

from itemfair.datasets.fetch import download
from itemfair.datasets.sources import SOURCES
from itemfair.pipeline.job import current_job

with current_job() as job:
    shutil.copyfile(download(SOURCES[job["dataset"]], job.outputs[0].parent), job.outputs[0])
