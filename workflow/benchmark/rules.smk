# The standard splits of Gowalla and Yelp2018. Only the target `benchmark` builds this.


include: "inputs.smk"


rule benchmark_score:
    """Score one method, at a given setting or at one chosen on validation."""
    input:
        data="<results>/data/{dataset}.matrix.npz",
    output:
        rows="<results>/benchmark/{dataset}/{method}.csv",
    log:
        "<logs>/benchmark_score/{dataset}/{method}.log",
    benchmark:
        "<timings>/benchmark_score/{dataset}/{method}.tsv"
    params:
        run=lambda w: script("benchmark/score", module_of(w.method)),
        seed=config["seed"],
        settings=benchmark_task,
        given=lambda w: repr(SPLITS[w.dataset]["given"].get(w.method)),
    shell:
        "{params.run} --dataset {wildcards.dataset} --method {wildcards.method} "
        "--data {input.data:q} --seed {params.seed} --settings {params.settings:q} "
        "--given {params.given:q} --rows {output.rows:q} --log {log:q}"


rule benchmark_frontier:
    """Sweep each way to even out one method's lists."""
    input:
        data="<results>/data/{dataset}.matrix.npz",
    output:
        rows="<results>/benchmark/{dataset}/reranked/{method}.csv",
        curves="<results>/benchmark/{dataset}/curves/{method}.csv",
    log:
        "<logs>/benchmark_frontier/{dataset}/{method}.log",
    benchmark:
        "<timings>/benchmark_frontier/{dataset}/{method}.tsv"
    priority: 5
    params:
        run=lambda w: script("benchmark/frontier", module_of(w.method)),
        seed=config["seed"],
        settings=lambda w: benchmark_task(w)
        | {"validation_users": None, "frontier": BENCHMARK["frontier"]},
        given=lambda w: repr(SPLITS[w.dataset]["given"].get(w.method, {})),
    shell:
        "{params.run} --dataset {wildcards.dataset} --method {wildcards.method} "
        "--data {input.data:q} --seed {params.seed} --settings {params.settings:q} "
        "--given {params.given:q} --rows {output.rows:q} --curves {output.curves:q} --log {log:q}"


rule benchmark_tables:
    """Join our rows and the quoted ones."""
    input:
        rows=[
            f"{R}/benchmark/{dataset}/{'reranked/' if method == own['rerank'] else ''}{method}.csv"
            for dataset, own in SPLITS.items()
            for method in dict.fromkeys([*BENCHMARK["methods"], own["rerank"]])
        ],
        swept=[f"{R}/benchmark/{d}/curves/{own['rerank']}.csv" for d, own in SPLITS.items()],
    output:
        table=table("benchmark/top_n"),
        curves=table("benchmark/frontier"),
        at_loss=table("benchmark/frontier_at_loss"),
    log:
        "<logs>/benchmark_tables.log",
    benchmark:
        "<timings>/benchmark_tables.tsv"
    params:
        run=script("benchmark/tables", files=[ROOT / "workflow/benchmark/published.csv"]),
        settings={
            "datasets": list(SPLITS),
            "target_gini": BENCHMARK["target_gini"],
            "losses": BENCHMARK["frontier"]["losses"],
        },
    shell:
        "{params.run} --rows {input.rows:q} --swept {input.swept:q} --settings {params.settings:q} "
        "--table {output.table:q} --curves {output.curves:q} --at-loss {output.at_loss:q} "
        "--log {log:q}"
