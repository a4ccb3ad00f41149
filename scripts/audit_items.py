"""Examine a user's items, at the rank that serves vanilla PCA best."""

from itemfair.interactions import Interactions
from itemfair.pipeline.job import current_job
from itemfair.seeds import stream
from itemfair.storage import save_arrays
from itemfair.studies.audit import diagnosis as audit
from itemfair.tables import read_table, write_table

with current_job(quiet=True) as job:
    data, vanilla = Interactions.load(job.inputs[0]), read_table(job.inputs[1])
    X, rank = data.matrix.sign(), int(vanilla["rank"][vanilla.role == "chosen"].item())
    curves, items = audit.mechanisms(X, (rank, int(vanilla["rank"].max())))
    auc = audit.held_out_auc(X, rank, job["max_users"], stream(job["seed"], "audit_items"))
    items = items.join(auc).assign(rank=rank)
    items.insert(0, "item", data.items)
    items.insert(1, "name", data.labels())
    write_table(job.outputs[0], curves)
    write_table(job.outputs[1], items, spreadsheet=True)
    save_arrays(job.outputs[2], {}, items.to_dict("list"))  # for the report: the names, unescaped
