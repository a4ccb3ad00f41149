"""Run one seed of exposure-KL and the further baselines."""

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.studies.klmat import controlled
from itemfair.studies.klmat.controls import rivals
from itemfair.tables import write_table

with current_job() as job:
    X, repeat = Records.load(job.inputs[0]).interactions().matrix, int(job["repeat"])
    settings = controlled.Settings(**job["controlled"])
    protocol = controlled.Protocol(X, settings, job["seed"], job["dataset"], repeat)
    table = rivals(protocol, **job.pick("constant", "strengths", "temperature", "dot_product"))
    write_table(job.outputs[0], table.assign(dataset=job["dataset"], seed=repeat))
