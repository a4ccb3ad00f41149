# All methods on one held-out top-N task.

from itemfair.loading import module_of

COMPARISON = config["comparison"]
COMPARED = [method for method in COMPARISON["methods"] if method != "als" or HAS_ALS]
TASK = {
    key: value
    for key, value in COMPARISON.items()
    if key not in ("methods", "datasets", "frontier")
}


rule tune:
    """Choose one method's setting on validation, and score it on test, in each split."""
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
        rows=expand("<results>/comparison/{d}/{m}.csv", d=COMPARISON["datasets"], m=COMPARED),
        per_user=expand("<results>/comparison/{d}/{m}.npz", d=COMPARISON["datasets"], m=COMPARED),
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


rule frontier:
    """Sweep each way to even out lists, on the first split."""
    input:
        data="<results>/data/{dataset}.matrix.npz",
        base=f"<results>/comparison/{{dataset}}/{COMPARISON['frontier']['method']}.csv",
        pca="<results>/comparison/{dataset}/item_weighted.csv",
    output:
        rows="<results>/frontier/{dataset}.csv",
    log:
        "<logs>/frontier/{dataset}.log",
    benchmark:
        "<timings>/frontier/{dataset}.tsv"
    params:
        run=script(
            "comparison/frontier",
            *map(module_of, [COMPARISON["frontier"]["method"], "item_weighted", "klmat"]),
        ),
        seed=config["seed"],
        settings=TASK | {"validation_users": None, "frontier": COMPARISON["frontier"]},
    shell:
        "{params.run} --dataset {wildcards.dataset} --data {input.data:q} --base {input.base:q} "
        "--pca {input.pca:q} --seed {params.seed} --settings {params.settings:q} "
        "--rows {output.rows:q} --log {log:q}"


rule frontier_tables:
    """Join the data sets' curves, and read them at some losses."""
    input:
        rows=expand("<results>/frontier/{d}.csv", d=COMPARISON["datasets"]),
    output:
        curves=table("comparison/frontier"),
        at_loss=table("comparison/frontier_at_loss"),
    log:
        "<logs>/frontier_tables.log",
    benchmark:
        "<timings>/frontier_tables.tsv"
    params:
        run=script("comparison/frontier_tables"),
        losses=COMPARISON["frontier"]["losses"],
    shell:
        "{params.run} --rows {input.rows:q} --losses {params.losses:q} --curves {output.curves:q} "
        "--at-loss {output.at_loss:q} --log {log:q}"
