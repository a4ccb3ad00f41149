# The analyses on each entry of `datasets`. The methods are compared by comparison.smk.


rule read_own:
    """Read and filter a user's file."""
    input:
        own_files,
    output:
        R + "/audit/{name}/data.npz",
    log:
        R + "/logs/read_own/{name}.log",
    priority: 100
    params:
        **job(
            "read_own",
            entry=lambda w: config["datasets"][w.name],
            stamps=lambda w: stamps(own_files(w)),
        ),
    shell:
        RUN


rule audit_items:
    """Both mechanisms of unfairness, and each item's AUC among held-out users."""
    input:
        R + "/audit/{name}/data.npz",
        R + "/audit/{name}/methods/vanilla.csv",
    output:
        R + "/audit/{name}/mechanisms.csv",
        R + "/audit/{name}/items.csv",
        R + "/audit/{name}/items.npz",
    log:
        R + "/logs/audit_items/{name}.log",
    params:
        **job("audit_items", seed=SEED, max_users=COMPARISON["max_users"]),
    shell:
        RUN


rule audit_report:
    """The audit as one page."""
    input:
        R + "/audit/{name}/data.npz",
        R + "/audit/{name}/metrics.csv",
        R + "/audit/{name}/mechanisms.csv",
        R + "/audit/{name}/items.npz",
    output:
        R + "/audit/{name}/report.html",
    log:
        R + "/logs/audit_report/{name}.log",
    params:
        **job(
            "audit_report",
            also=lambda w: (PACKAGE / "report/templates").iterdir(),
            seed=SEED,
            comparison=COMPARISON,
            file=lambda w: own_files(w)[0].name,
        ),
    shell:
        RUN
