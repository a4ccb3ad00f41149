# The input functions of the rules beside this file.

from itemfair.registry import module_of
from itemfair.audit.settings import AUDIT_FILES, FILTERS, SHOP, audit_settings

AUDITED = audit_settings(config)["methods"]
AUDITED_CODE = [module_of(method) for method in AUDITED]


def filtered_source(wildcards):
    filters = {key: own_entry(wildcards).get(key, 1) for key in FILTERS}
    return own_source(wildcards) | {"filters": filters}


def own_shop(wildcards):
    return {k: v for k, v in own_entry(wildcards).items() if k in (*SHOP, "encoding")}


def own_settings(*ignored):
    """Leave out the keys that a rule has no use for, so that changing them does not rerun it."""

    def of(wildcards):
        entry = own_entry(wildcards)
        found = audit_settings(config, entry.get("ranks")) | {"at": entry.get("at")}
        return {key: value for key, value in found.items() if key not in ("methods", *ignored)}

    return of
