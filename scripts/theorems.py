"""Run the theorems' experiments."""

from itemfair.pipeline.job import current_job
from itemfair.seeds import stream
from itemfair.studies.pca import theorems
from itemfair.tables import write_table

with current_job() as job:
    convergence = theorems.convergence(stream(job["seed"], "theorem1"), job["users"], job["draws"])
    write_table(job.outputs[0], convergence)
    write_table(job.outputs[1], theorems.split())
    write_table(job.outputs[2], theorems.summary(stream(job["seed"], "theorems"), job["draws"]))
