"""Join one contest's methods."""

from itemfair.pipeline.job import current_job
from itemfair.storage import load_arrays
from itemfair.studies.comparison.leaderboard import combine
from itemfair.tables import read_table, write_table

with current_job() as job:
    tables = [read_table(path) for path in job.inputs if path.suffix == ".csv"]
    per_user = {p.stem: load_arrays(p)[0]["ndcg"] for p in job.inputs if p.suffix == ".npz"}
    table = combine(tables, per_user)
    table.insert(0, "dataset", job["contest"].split("/")[1])
    write_table(job.outputs[0], table)
