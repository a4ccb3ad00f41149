"""Draw one figure, as PNG and PDF."""

from importlib import import_module

from itemfair import style
from itemfair.pipeline.job import current_job
from itemfair.tables import read_table

with current_job() as job, style.applied():
    module, function = job["plot"].rsplit(".", 1)
    draw = getattr(import_module(f"itemfair.studies.{module}"), function)
    figure = draw(*map(read_table, job.inputs))
    if job["synthetic"]:
        style.stamp_synthetic(figure)
    for path, kind in zip(job.outputs, ("png", "pdf"), strict=True):
        style.save(figure, path, kind)
