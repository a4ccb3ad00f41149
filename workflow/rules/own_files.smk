# The input functions for an entry of `datasets`, which an audit and a replication share.

from functools import cache

from itemfair.audit.settings import input_files
from itemfair.pipeline.integrity import file_digest

NAME = "[A-Za-z0-9_-]+"
READING = [
    *("user", "item", "value", "time", "event", "keep_events", "name", "names", "names_id"),
    *("encoding", "delimiter", "decimal", "header", "backslash", "adjacency", "skip_anonymous"),
    *("skip_no_item", "guests", "fill_down"),
]


wildcard_constraints:
    name=NAME,


def own_entry(wildcards):
    entry = dict(config["datasets"][wildcards.name])
    for key, file in input_files(entry).items():
        entry[key] = os.path.abspath(os.path.expanduser(file))
        if not os.path.exists(entry[key]):
            refuse(f"There is no file {entry[key]}. Check its path.")
    return entry


def parts_of(path):
    """A table may be a folder of Parquet files."""
    return sorted(file for file in [Path(path), *Path(path).rglob("*")] if file.is_file())


def own_content(*keys, digest=cache(file_digest)):
    """Return digests of a user's files. Unlike size and time, they change with any edit."""
    return lambda wildcards: [
        (str(part.relative_to(file)), digest(part))
        for key, file in input_files(own_entry(wildcards)).items()
        if key in keys
        for part in parts_of(file)
    ]


def own_source(wildcards):
    entry = own_entry(wildcards)
    return {"path": entry["path"], "reading": {k: v for k, v in entry.items() if k in READING}}


def unpacked_mb(wildcards):
    """Guess the size of a user's file as plain text."""
    packing = {".gz": 5, ".parquet": 5, ".pq": 5, ".xz": 15}
    parts = parts_of(own_entry(wildcards)["path"])
    return sum(f.stat().st_size * packing.get(f.suffix.lower(), 1) for f in parts) // 10**6
