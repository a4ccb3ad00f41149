# Figures 1-4 of the KL-Mat paper, under both protocols, and their controls.


include: "inputs.smk"


rule cosine_mf:
    """On each split, the baseline, and the Lasso that gives KL-Mat's alpha from it."""
    input:
        records=ratings,
    output:
        baselines="<results>/klmat/{dataset}/cosine_mf.npz",
        lasso="<results>/klmat/{dataset}/lasso.csv",
    log:
        "<logs>/cosine_mf/{dataset}.log",
    benchmark:
        "<timings>/cosine_mf/{dataset}.tsv"
    priority: 50
    params:
        run=script("klmat/cosine_mf"),
        seed=config["seed"],
        seeds=lambda w: KLMAT["seeds"]["own" if w.dataset.startswith(OWN) else w.dataset],
        settings=KLMAT["controlled"],
        options=KLMAT["lasso"],
    shell:
        "{params.run} --dataset {wildcards.dataset} --records {input.records:q} "
        "--seed {params.seed} --seeds {params.seeds} --settings {params.settings:q} "
        "--options {params.options:q} --baselines {output.baselines:q} --lasso {output.lasso:q} "
        "--log {log:q}"


rule controlled:
    """KL-Mat at each beta, trained as the baseline was."""
    input:
        records=ratings,
        baselines=rules.cosine_mf.output.baselines,
    output:
        rows="<results>/klmat/{dataset}/controlled.csv",
    log:
        "<logs>/controlled/{dataset}.log",
    benchmark:
        "<timings>/controlled/{dataset}.tsv"
    priority: 40
    params:
        run=script("klmat/controlled"),
        seed=config["seed"],
        settings=KLMAT["controlled"],
        penalty={key: KLMAT[key] for key in ("betas", "unstable_from")},
    shell:
        "{params.run} --records {input.records:q} --baselines {input.baselines:q} "
        "--seed {params.seed} --settings {params.settings:q} --penalty {params.penalty:q} "
        "--rows {output.rows:q} --log {log:q}"


rule as_published:
    """The experiment as its author ran it."""
    input:
        records=ratings,
        baselines=rules.cosine_mf.output.baselines,
    output:
        rows="<results>/klmat/{dataset}/published.csv",
    log:
        "<logs>/as_published/{dataset}.log",
    benchmark:
        "<timings>/as_published/{dataset}.tsv"
    priority: 30
    params:
        run=script("klmat/as_published"),
        seed=config["seed"],
        settings=KLMAT["published"],
        constant=literal(constant),
    shell:
        "{params.run} --records {input.records:q} --baselines {input.baselines:q} "
        "--seed {params.seed} --settings {params.settings:q} --constant {params.constant} "
        "--rows {output.rows:q} --log {log:q}"


rule klmat_table:
    """One figure's numbers, under both protocols."""
    input:
        unpack(both_protocols),
    output:
        table=scoped("klmat/{figure}"),
    log:
        "<logs>/klmat_table/{scope}/{figure}.log",
    benchmark:
        "<timings>/klmat_table/{scope}/{figure}.tsv"
    wildcard_constraints:
        figure="|".join(KLMAT_FIGURES),
    params:
        run=script("klmat/table"),
        measure=lambda w: KLMAT_FIGURES[w.figure][1],
    shell:
        "{params.run} --measure {params.measure} --published {input.published:q} "
        "--controlled {input.controlled:q} --table {output.table:q} --log {log:q}"


rule klmat_points:
    """Our run of the author's draws against the program's output, with training and without."""
    input:
        points=ROOT / "workflow/klmat/published-points.csv",
        published=of_rated(PAPERS, "published.csv"),
    output:
        table=table("klmat/published_points"),
        untrained=table("controls/untrained"),
    log:
        "<logs>/klmat_points.log",
    benchmark:
        "<timings>/klmat_points.tsv"
    params:
        run=script("klmat/published_points"),
    shell:
        "{params.run} --points {input.points:q} --published {input.published:q} "
        "--table {output.table:q} --untrained {output.untrained:q} --log {log:q}"


include: "controls.smk"
