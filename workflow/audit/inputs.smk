# The input functions of the rules beside this file.

from functools import cache

from itemfair.loading import module_of
from itemfair.pipeline.integrity import file_digest
from itemfair.audit.settings import AUDIT_FILES, INPUTS, audit_settings

AUDITED = audit_settings(config)["methods"]
AUDITED_CODE = [module_of(method) for method in AUDITED]


wildcard_constraints:
    name="[A-Za-z0-9_-]+",


def own_entry(wildcards):
    entry = dict(config["datasets"][wildcards.name])
    for key in entry.keys() & INPUTS:
        entry[key] = os.path.abspath(os.path.expanduser(entry[key]))
        if not os.path.isfile(entry[key]):
            refuse(f"There is no file {entry[key]}. Check its path.")
    return entry


def own_content(wildcards, digest=cache(file_digest)):
    """Return digests of a user's files. Unlike size and time, they change with any edit."""
    return [digest(Path(v)) for k, v in own_entry(wildcards).items() if k in INPUTS]


def own_source(wildcards):
    entry = own_entry(wildcards)
    filters = {key: entry.pop(key, 1) for key in ("min_item_users", "min_user_items")}
    reading = {k: v for k, v in entry.items() if k not in ("path", "ranks", "groups", "group")}
    return {"path": entry["path"], "reading": reading, "filters": filters}


def own_groups(wildcards):
    entry = own_entry(wildcards)
    return {key: entry.get(key) for key in ("groups", "group", "encoding")}


def own_settings(*ignored):
    """Leave out the keys that a rule has no use for, so that changing them does not rerun it."""

    def of(wildcards):
        found = audit_settings(config, own_entry(wildcards).get("ranks"))
        return {key: value for key, value in found.items() if key not in ("methods", *ignored)}

    return of


def unpacked_mb(wildcards):
    """Guess the size of a user's file as plain text."""
    file = Path(own_entry(wildcards)["path"])
    packed = file.suffix.lower() in (".gz", ".parquet", ".pq")
    return file.stat().st_size * (5 if packed else 1) // 10**6
