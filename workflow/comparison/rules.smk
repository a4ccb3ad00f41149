# All methods on one held-out top-N task.

from itemfair.methods.registry import module_of

COMPARISON = config["comparison"]
TASK = {key: value for key, value in COMPARISON.items() if key not in ("methods", "datasets")}


rule tune:
    """Choose one method's setting on validation, and score it on test."""
    input:
        data="<results>/data/{dataset}.matrix.npz",
    output:
        rows="<results>/comparison/{dataset}/{method}.csv",
        per_user="<results>/comparison/{dataset}/{method}.npz",
    log:
        "<logs>/tune/{dataset}/{method}.log",
    benchmark:
        "<timings>/tune/{dataset}/{method}.tsv"
    priority: 5
    params:
        run=lambda w: script("comparison/tune", module_of(w.method)),
        seed=config["seed"],
        settings=TASK,
    shell:
        "{params.run} --method {wildcards.method} --data {input.data:q} --seed {params.seed} "
        "--settings {params.settings:q} --rows {output.rows:q} --per-user {output.per_user:q} "
        "--log {log:q}"


rule leaderboard:
    """Join the methods, with paired intervals for their leads over the baselines."""
    input:
        rows=expand(
            "<results>/comparison/{d}/{m}.csv", d=COMPARISON["datasets"], m=COMPARISON["methods"]
        ),
        per_user=expand(
            "<results>/comparison/{d}/{m}.npz", d=COMPARISON["datasets"], m=COMPARISON["methods"]
        ),
    output:
        table=table("comparison/top_n"),
    log:
        "<logs>/leaderboard.log",
    benchmark:
        "<timings>/leaderboard.tsv"
    params:
        run=script("comparison/leaderboard"),
        datasets=COMPARISON["datasets"],
    shell:
        "{params.run} --rows {input.rows:q} --per-user {input.per_user:q} "
        "--datasets {params.datasets:q} --table {output.table:q} --log {log:q}"
