# All methods on one top-N task. A contest is comparison/DATASET or audit/NAME.


wildcard_constraints:
    contest="(comparison|audit)/[A-Za-z0-9_-]+",


rule compete:
    """Choose one method's settings on validation, and score it on test."""
    input:
        contest_data,
    output:
        "<results>/{contest}/methods/{method}.csv",
        "<results>/{contest}/methods/{method}.npz",
    log:
        "<logs>/compete/{contest}/{method}.log",
    priority: 5
    params:
        **job("compete", seed=SEED, comparison=contest_settings),
    shell:
        RUN


rule standings:
    """Join the methods, with paired intervals for their leads over the baselines."""
    input:
        expand(
            "<results>/{{contest}}/methods/{method}.{kind}",
            method=COMPARISON["methods"],
            kind=["csv", "npz"],
        ),
    output:
        "<results>/{contest}/metrics.csv",
    log:
        "<logs>/standings/{contest}.log",
    params:
        **job("standings"),
    shell:
        RUN
