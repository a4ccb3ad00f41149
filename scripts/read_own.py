"""Read a user's file."""

from itemfair.pipeline.job import current_job
from itemfair.reading.reader import read_interactions
from itemfair.studies.audit.diagnosis import filtered

with current_job() as job:
    paths = (path for path, *_ in job["files"])
    entry = job["entry"] | dict(zip(("path", "names"), paths, strict=False))
    least = entry.pop("min_item_users", 1), entry.pop("min_user_items", 1)
    entry.pop("ranks", None)  # for the comparison
    filtered(read_interactions(**entry), *least).save(job.outputs[0])
