"""Enter one method in one contest."""

from itemfair.datasets.records import Records
from itemfair.evaluation.task import Task
from itemfair.interactions import Interactions
from itemfair.methods.registry import find
from itemfair.pipeline.job import current_job
from itemfair.storage import save_arrays
from itemfair.tables import write_table

with current_job(quiet=True) as job:
    path, is_audit = job.inputs[0], job["contest"].startswith("audit/")
    data = Interactions.load(path) if is_audit else Records.load(path).interactions()
    table, per_user = Task(data.matrix, job["comparison"], job["seed"]).tune(find(job["method"]))
    write_table(job.outputs[0], table)
    save_arrays(job.outputs[1], {"ndcg": per_user})
