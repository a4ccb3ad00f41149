"""Draw the Bernoulli matrices."""

from itemfair.pipeline.job import current_job
from itemfair.seeds import stream
from itemfair.studies.pca.bernoulli import smallest_singular_values
from itemfair.tables import write_table

with current_job() as job:
    rng = stream(job["seed"], "bernoulli")
    write_table(job.outputs[0], smallest_singular_values(rng, **job["sizes"]))
