"""Write an audit's page."""

import pandas as pd

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.storage import load_arrays, write_text
from itemfair.studies.audit.page import audit_page
from itemfair.tables import read_table

with current_job() as job:
    data, metrics, mechanisms, items = job.inputs
    page = audit_page(
        Interactions.load(data),
        read_table(metrics),
        read_table(mechanisms),
        pd.DataFrame(load_arrays(items)[1]),
        **job.pick("file", "seed", "comparison"),
    )
    write_text(job.outputs[0], page)
