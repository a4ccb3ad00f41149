"""Make one of the PCA paper's matrices."""

from itemfair.data.preprocess import preprocess
from itemfair.data.records import Records
from itemfair.pipeline.job import current_job

with current_job() as job:
    preprocess(job["dataset"], Records.load(job.inputs[0]), job["steps"]).save(job.outputs[0])
