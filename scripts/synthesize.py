"""Write one synthetic archive."""

from itemfair.datasets.synthetic import write_archive
from itemfair.pipeline.job import current_job
from itemfair.seeds import stream

with current_job() as job:
    rng = stream(job["seed"], "synthetic", job["dataset"])
    write_archive(job["dataset"], job.outputs[0], rng, **job["size"])
