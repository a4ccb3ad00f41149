"""Make one of the PCA paper's matrices."""

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.studies.pca.matrices import preprocess

with current_job() as job:
    preprocess(job["dataset"], Records.load(job.inputs[0]), job["steps"]).save(job.outputs[0])
