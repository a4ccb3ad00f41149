"""Run the controls of the published protocol."""

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.storage import load_arrays
from itemfair.studies.klmat import as_published as published
from itemfair.studies.klmat.controls import rounds
from itemfair.tables import read_table, write_table

with current_job() as job:
    records, alpha = Records.load(job.inputs[0]), load_arrays(job.inputs[1])[0]["alpha"]
    protocol = published.Protocol(records, alpha, published.Settings(**job["published"]))
    table = rounds(
        protocol, read_table(job.inputs[2]), job["constant"], job["seed"], job["dataset"]
    )
    write_table(job.outputs[0], table.assign(dataset=job["dataset"]))
