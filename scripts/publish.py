"""Copy a completed target into the repository, and write the receipt."""

from pathlib import Path

from itemfair.errors import ItemfairError
from itemfair.pipeline.folder import copy_together
from itemfair.pipeline.job import current_job
from itemfair.storage import write_text

with current_job() as job:
    if not job["allowed"]:
        raise ItemfairError(
            "Only a run on the real data with the papers' settings changes figures/."
        )
    copy_together({Path(built): Path(place) for built, place in job["copies"].items()})
    write_text(job.outputs[0], "\n".join(job["copies"].values()) + "\n")
