# All methods on one held-out top-N task.


include: "inputs.smk"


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


rule candidates:
    """Fit the method whose lists are re-ranked, at the setting that each split chose."""
    input:
        data="<results>/data/{dataset}.matrix.npz",
        tuned=f"<results>/comparison/{{dataset}}/{FRONTIER['method']}.npz",
    output:
        candidates="<results>/frontier/{dataset}/candidates.npz",
    log:
        "<logs>/candidates/{dataset}.log",
    benchmark:
        "<timings>/candidates/{dataset}.tsv"
    priority: 5
    params:
        run=lambda w: script("comparison/candidates", module_of(FRONTIER["method"])),
        method=FRONTIER["method"],
        seed=config["seed"],
        settings=TASK | {"validation_users": None},
        depth=FRONTIER["depth"],
    shell:
        "{params.run} --method {params.method} --data {input.data:q} --tuned {input.tuned:q} "
        "--seed {params.seed} --settings {params.settings:q} --depth {params.depth} "
        "--candidates {output.candidates:q} --log {log:q}"


rule frontier:
    """Sweep each re-ranker, in each split."""
    input:
        candidates=rules.candidates.output.candidates,
    output:
        curves="<results>/frontier/{dataset}/curves.csv",
        at_loss="<results>/frontier/{dataset}/at_loss.csv",
    log:
        "<logs>/frontier/{dataset}.log",
    benchmark:
        "<timings>/frontier/{dataset}.tsv"
    params:
        run=lambda w: script("comparison/frontier", *reranker_modules(FRONTIER)),
        method=FRONTIER["method"],
        n=COMPARISON["list_length"],
        settings=sweep_settings(FRONTIER),
    shell:
        "{params.run} --dataset {wildcards.dataset} --method {params.method} "
        "--candidates {input.candidates:q} --n {params.n} --settings {params.settings:q} "
        "--curves {output.curves:q} --at-loss {output.at_loss:q} --log {log:q}"


rule knobs:
    """Sweep the papers' own knobs, on the first split."""
    input:
        data=expand("<results>/data/{d}.matrix.npz", d=COMPARISON["datasets"]),
        pca=expand("<results>/comparison/{d}/item_weighted.npz", d=COMPARISON["datasets"]),
    output:
        rows="<results>/frontier/knobs.csv",
    log:
        "<logs>/knobs.log",
    benchmark:
        "<timings>/knobs.tsv"
    params:
        run=lambda w: script("comparison/knobs", *map(module_of, ["item_weighted", "klmat"])),
        datasets=COMPARISON["datasets"],
        seed=config["seed"],
        settings=TASK,
        knobs={"gamma": FRONTIER["gammas"], "beta": FRONTIER["betas"]},
    shell:
        "{params.run} --datasets {params.datasets:q} --data {input.data:q} --pca {input.pca:q} "
        "--seed {params.seed} --settings {params.settings:q} --knobs {params.knobs:q} "
        "--rows {output.rows:q} --log {log:q}"


rule frontier_tables:
    """Join the data sets' frontiers."""
    input:
        swept=expand("<results>/frontier/{d}/curves.csv", d=COMPARISON["datasets"]),
        read=expand("<results>/frontier/{d}/at_loss.csv", d=COMPARISON["datasets"]),
        knobs=rules.knobs.output.rows,
    output:
        curves=table("comparison/frontier"),
        at_loss=table("comparison/frontier_at_loss"),
    log:
        "<logs>/frontier_tables.log",
    benchmark:
        "<timings>/frontier_tables.tsv"
    params:
        run=lambda w: script("comparison/frontier_tables"),
    shell:
        "{params.run} --swept {input.swept:q} --read {input.read:q} --knobs {input.knobs:q} "
        "--curves {output.curves:q} --at-loss {output.at_loss:q} --log {log:q}"
