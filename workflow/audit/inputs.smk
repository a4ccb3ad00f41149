# The input functions of the rules beside this file.

from functools import cache

from itemfair.loading import module_of
from itemfair.pipeline.integrity import file_digest
from itemfair.audit.settings import AUDIT_FILES, FILTERS, SHOP, audit_settings, input_files

AUDITED = audit_settings(config)["methods"]
AUDITED_CODE = [module_of(method) for method in AUDITED]


wildcard_constraints:
    name="[A-Za-z0-9_-]+",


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
    filters = {key: entry.pop(key, 1) for key in FILTERS}
    others = "path", "ranks", "at", "not_lists", *SHOP
    reading = {key: value for key, value in entry.items() if key not in others}
    return {"path": entry["path"], "reading": reading, "filters": filters}


def own_shop(wildcards):
    return {k: v for k, v in own_entry(wildcards).items() if k in (*SHOP, "encoding")}


def own_settings(*ignored):
    """Leave out the keys that a rule has no use for, so that changing them does not rerun it."""

    def of(wildcards):
        entry = own_entry(wildcards)
        found = audit_settings(config, entry.get("ranks")) | {"at": entry.get("at")}
        return {key: value for key, value in found.items() if key not in ("methods", *ignored)}

    return of


def unpacked_mb(wildcards):
    """Guess the size of a user's file as plain text."""
    packing = {".gz": 5, ".parquet": 5, ".pq": 5, ".xz": 15}
    parts = parts_of(own_entry(wildcards)["path"])
    return sum(f.stat().st_size * packing.get(f.suffix.lower(), 1) for f in parts) // 10**6
