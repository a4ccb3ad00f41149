# Figures 1-4 of the KL-Mat paper, under both protocols, and their controls.

KLMAT, CONTROLS = config["klmat"], config["controls"]
RATINGS = {
    "movielens_small": ("fig1_mae_small", "fig2_matthew_small"),
    "movielens": ("fig3_mae_1m", "fig4_matthew_1m"),
}


rule controlled:
    """Cosine MF, the Lasso for alpha, and KL-Mat at each beta, for each seed."""
    input:
        records="<results>/data/{dataset}.npz",
    output:
        rows="<results>/klmat/{dataset}/controlled.csv",
        lasso="<results>/klmat/{dataset}/lasso.csv",
        alpha="<results>/klmat/{dataset}/alpha.npz",
        baselines="<results>/klmat/{dataset}/cosine_mf.npz",
    log:
        "<logs>/controlled/{dataset}.log",
    benchmark:
        "<timings>/controlled/{dataset}.tsv"
    priority: 40
    params:
        run=script("klmat/controlled"),
        seed=config["seed"],
        seeds=lambda w: KLMAT["seeds"][w.dataset],
        settings=KLMAT["controlled"],
        penalty={key: KLMAT[key] for key in ("betas", "unstable_from", "lasso")},
    shell:
        "{params.run} --records {input.records:q} --seed {params.seed} --seeds {params.seeds:q} "
        "--settings {params.settings:q} --penalty {params.penalty:q} --rows {output.rows:q} "
        "--lasso {output.lasso:q} --alpha {output.alpha:q} --baselines {output.baselines:q} "
        "--log {log:q}"


# The experiment as its author ran it, and a data set's two tables with both protocols.
for dataset, (mae, matthew) in RATINGS.items():

    rule:
        name:
            f"as_published_{dataset}"
        input:
            records=f"<results>/data/{dataset}.npz",
            alpha=f"<results>/klmat/{dataset}/alpha.npz",
            controlled=f"<results>/klmat/{dataset}/controlled.csv",
        output:
            rows=f"<results>/klmat/{dataset}/published.csv",
            mae=table(f"klmat/{mae}"),
            matthew=table(f"klmat/{matthew}"),
        log:
            f"<logs>/as_published/{dataset}.log",
        benchmark:
            f"<timings>/as_published/{dataset}.tsv"
        params:
            run=script("klmat/as_published"),
            seed=config["seed"],
            settings=KLMAT["published"],
            constant=CONTROLS["constant"],
        shell:
            "{params.run} --records {input.records:q} --alpha {input.alpha:q} "
            "--controlled {input.controlled:q} --seed {params.seed} --settings {params.settings:q} "
            "--constant {params.constant:q} --rows {output.rows:q} --mae {output.mae:q} "
            "--matthew {output.matthew:q} --log {log:q}"


rule klmat_points:
    """Our run of the author's draws against the program's output, with training and without."""
    input:
        points=ROOT / "workflow/klmat/published-points.csv",
        published=expand("<results>/klmat/{dataset}/published.csv", dataset=RATINGS),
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


rule klmat_controls:
    """The published protocol with no training and with equal rounds; its measure on known skew."""
    input:
        published=rules.klmat_points.input.published,
        lasso=expand("<results>/klmat/{dataset}/lasso.csv", dataset=RATINGS),
    output:
        rounds=table("controls/rounds"),
        penalty=table("controls/penalty"),
        skew=table("controls/matthew_skew"),
    log:
        "<logs>/klmat_controls.log",
    benchmark:
        "<timings>/klmat_controls.tsv"
    params:
        run=script("klmat/controls"),
        exposures=CONTROLS["skew"],
    shell:
        "{params.run} --published {input.published:q} --lasso {input.lasso:q} "
        "--exposures {params.exposures:q} --rounds {output.rounds:q} --penalty {output.penalty:q} "
        "--skew {output.skew:q} --log {log:q}"


rule active_penalty:
    """KL-Mat with the author's Lasso penalty, and with a constant alpha."""
    input:
        records=records(*RATINGS),
        baselines=expand("<results>/klmat/{dataset}/cosine_mf.npz", dataset=RATINGS),
    output:
        table=table("controls/active_penalty"),
    log:
        "<logs>/active_penalty.log",
    benchmark:
        "<timings>/active_penalty.tsv"
    priority: 30
    params:
        run=script("klmat/active_penalty"),
        seed=config["seed"],
        settings=KLMAT["controlled"],
        options=CONTROLS["active_penalty"] | {"constant": CONTROLS["constant"]},
    shell:
        "{params.run} --records {input.records:q} --baselines {input.baselines:q} "
        "--seed {params.seed} --settings {params.settings:q} --options {params.options:q} "
        "--table {output.table:q} --log {log:q}"
