# The standard splits of Gowalla and Yelp2018, and two logs with times. Only the target `benchmark`
# builds this.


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


rule benchmark_candidates:
    """Fit the method whose lists are re-ranked, for validation and for test."""
    input:
        data="<results>/data/{dataset}.matrix.npz",
    output:
        candidates="<results>/benchmark/{dataset}/frontier/candidates.npz",
    log:
        "<logs>/benchmark_candidates/{dataset}.log",
    benchmark:
        "<timings>/benchmark_candidates/{dataset}.tsv"
    priority: 10
    params:
        run=lambda w: script("benchmark/candidates", module_of(RERANKED[w.dataset]["rerank"])),
        seed=config["seed"],
        settings=lambda w: RERANKED[w.dataset] | {"training": COMPARISON["training"]},
        depth=BENCHMARK["frontier"]["depth"],
    shell:
        "{params.run} --data {input.data:q} --seed {params.seed} --settings {params.settings:q} "
        "--depth {params.depth} --candidates {output.candidates:q} --log {log:q}"


use rule frontier as benchmark_frontier with:
    input:
        candidates=rules.benchmark_candidates.output.candidates,
    output:
        curves="<results>/benchmark/{dataset}/frontier/curves.csv",
        at_loss="<results>/benchmark/{dataset}/frontier/at_loss.csv",
    log:
        "<logs>/benchmark_frontier/{dataset}.log",
    benchmark:
        "<timings>/benchmark_frontier/{dataset}.tsv"
    priority: 5
    params:
        run=lambda w: script("comparison/frontier", *reranker_modules(BENCHMARK["frontier"])),
        method=lambda w: RERANKED[w.dataset]["rerank"] + TREND * (w.dataset in DATED),
        n=20,
        settings=sweep_settings(BENCHMARK["frontier"]),


rule benchmark_trend:
    """Judge lists with and without the trend, after each cut."""
    input:
        data=expand("<results>/data/{dataset}.matrix.npz", dataset=list(DATED)),
    output:
        table=table("benchmark/trend"),
    log:
        "<logs>/benchmark_trend.log",
    benchmark:
        "<timings>/benchmark_trend.tsv"
    params:
        run=script("benchmark/trend"),
        seed=config["seed"],
        settings=DATED,
    shell:
        "{params.run} --data {input.data:q} --seed {params.seed} --settings {params.settings:q} "
        "--table {output.table:q} --log {log:q}"


rule benchmark_tables:
    """Join our rows and the quoted ones."""
    input:
        rows=[
            f"{R}/benchmark/{dataset}/{method}.csv"
            for dataset, own in SPLITS.items()
            for method in BENCHMARK["methods"]
            if method != own["rerank"]
        ],
        swept=expand("<results>/benchmark/{d}/frontier/curves.csv", d=list(RERANKED)),
        read=expand("<results>/benchmark/{d}/frontier/at_loss.csv", d=list(RERANKED)),
    output:
        table=table("benchmark/top_n"),
        curves=table("benchmark/frontier"),
        at_loss=table("benchmark/frontier_at_loss"),
    log:
        "<logs>/benchmark_tables.log",
    benchmark:
        "<timings>/benchmark_tables.tsv"
    params:
        run=lambda w: script("benchmark/tables", files=[ROOT / "workflow/benchmark/published.csv"]),
        settings={"datasets": SPLITS, "target_gini": BENCHMARK["target_gini"]},
    shell:
        "{params.run} --rows {input.rows:q} --swept {input.swept:q} --read {input.read:q} "
        "--settings {params.settings:q} --table {output.table:q} --curves {output.curves:q} "
        "--at-loss {output.at_loss:q} --log {log:q}"
