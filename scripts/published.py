"""Run the published protocol."""

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.storage import load_arrays
from itemfair.studies.klmat import as_published as published
from itemfair.tables import write_table

with current_job() as job:
    records, alpha = Records.load(job.inputs[0]), load_arrays(job.inputs[1])[0]["alpha"]
    protocol = published.Protocol(records, alpha, published.Settings(**job["published"]))
    table = published.figures(protocol, job["seed"], job["dataset"])
    write_table(job.outputs[0], table.assign(dataset=job["dataset"]))
