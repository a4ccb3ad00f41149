# All methods on one top-N task. A contest is comparison/DATASET or audit/NAME.


wildcard_constraints:
    contest="(comparison|audit)/[A-Za-z0-9_-]+",


rule compete:
    """Choose one method's settings on validation, and score it on test."""
    input:
        contest_data,
    output:
        R + "/{contest}/methods/{method}.csv",
        R + "/{contest}/methods/{method}.npz",
    log:
        R + "/logs/compete/{contest}/{method}.log",
    priority: 5
    params:
        **job("compete", seed=SEED, comparison=contest_settings),
    shell:
        RUN


rule standings:
    """Join the methods, with paired intervals for their leads over the baselines."""
    input:
        expand(
            R + "/{{contest}}/methods/{method}.{kind}",
            method=COMPARISON["methods"],
            kind=["csv", "npz"],
        ),
    output:
        R + "/{contest}/metrics.csv",
    log:
        R + "/logs/standings/{contest}.log",
    params:
        **job("standings"),
    shell:
        RUN
