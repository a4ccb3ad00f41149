"""Write the report, and the Markdown page of results."""

from itemfair.datasets.records import Records
from itemfair.pipeline.job import current_job
from itemfair.report.replication import pages
from itemfair.storage import write_text

with current_job() as job:
    data = {p.stem: Records.load(p).fingerprint() for p in job.inputs if p.suffix == ".npz"}
    texts = pages(job.inputs, data, **job.pick("config", "figures", "as_in_papers"))
    for path, text in zip(job.outputs, texts, strict=True):
        write_text(path, text)
