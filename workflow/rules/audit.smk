# The analyses on each entry of `datasets`. The methods are compared by comparison.smk.


rule read_own:
    """Read and filter a user's file."""
    output:
        "<results>/audit/{name}/data.npz",
    log:
        "<logs>/read_own/{name}.log",
    priority: 100
    resources:  # for a cluster; 250 MB of CSV took 1,500 MB and 35 s
        mem_mb=lambda w: 1500 + 8 * unpacked_mb(w),
        runtime=lambda w: 4 + unpacked_mb(w) // 50,
    params:
        **job(
            "read_own",
            entry=lambda w: config["datasets"][w.name],
            files=own_files,
        ),
    shell:
        RUN


rule audit_items:
    """Both mechanisms of unfairness, and each item's AUC among held-out users."""
    input:
        "<results>/audit/{name}/data.npz",
        "<results>/audit/{name}/methods/vanilla.csv",
    output:
        "<results>/audit/{name}/mechanisms.csv",
        "<results>/audit/{name}/items.csv",
        "<results>/audit/{name}/items.npz",
    log:
        "<logs>/audit_items/{name}.log",
    params:
        **job("audit_items", seed=SEED, max_users=COMPARISON["max_users"]),
    shell:
        RUN


rule audit_report:
    """The audit as one page."""
    input:
        "<results>/audit/{name}/data.npz",
        "<results>/audit/{name}/metrics.csv",
        "<results>/audit/{name}/mechanisms.csv",
        "<results>/audit/{name}/items.npz",
    output:
        "<results>/audit/{name}/report.html",
    log:
        "<logs>/audit_report/{name}.log",
    params:
        **job(
            "audit_report",
            also=lambda w: (PACKAGE / "report/templates").iterdir(),
            seed=SEED,
            comparison=COMPARISON,
            file=lambda w: Path(own_files(w)[0][0]).name,
        ),
    shell:
        RUN
