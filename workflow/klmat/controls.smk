# What KL-Mat's figures show without training, with a penalty that acts, and on known skew.


rule klmat_controls:
    """The published protocol with no training and with equal rounds, and how often the penalty acts."""
    input:
        published=lambda w: of_rated(w.scope, "published.csv"),
        controlled=lambda w: of_rated(w.scope, "controlled.csv"),
        lasso=lambda w: of_rated(w.scope, "lasso.csv"),
    output:
        rounds=scoped("controls/rounds"),
        penalty=scoped("controls/penalty"),
    log:
        "<logs>/klmat_controls/{scope}.log",
    benchmark:
        "<timings>/klmat_controls/{scope}.tsv"
    params:
        run=script("klmat/controls"),
    shell:
        "{params.run} --published {input.published:q} --controlled {input.controlled:q} "
        "--lasso {input.lasso:q} --rounds {output.rounds:q} --penalty {output.penalty:q} --log {log:q}"


rule active_penalty:
    """KL-Mat with the author's Lasso penalty, and with a constant alpha."""
    input:
        records=ratings,
        baselines=rules.cosine_mf.output.baselines,
    output:
        rows="<results>/klmat/{dataset}/active_penalty.csv",
    log:
        "<logs>/active_penalty/{dataset}.log",
    benchmark:
        "<timings>/active_penalty/{dataset}.tsv"
    priority: 30
    params:
        run=script("klmat/active_penalty"),
        seed=config["seed"],
        settings=KLMAT["controlled"],
        options=lambda w: CONTROLS["active_penalty"] | {"constant": constant(w)},
    shell:
        "{params.run} --records {input.records:q} --baselines {input.baselines:q} "
        "--seed {params.seed} --settings {params.settings:q} --options {params.options:q} "
        "--rows {output.rows:q} --log {log:q}"


rule active_penalty_table:
    input:
        parts=lambda w: of_rated(w.scope, "active_penalty.csv"),
    output:
        table=scoped("controls/active_penalty"),
    log:
        "<logs>/active_penalty_table/{scope}.log",
    benchmark:
        "<timings>/active_penalty_table/{scope}.tsv"
    params:
        run=script("shared/join"),
    shell:
        "{params.run} --parts {input.parts:q} --table {output.table:q} --log {log:q}"


rule known_skew:
    """The paper's measure of fairness, on exposures whose skew is known."""
    input:
        history=HISTORY,
    output:
        table=table("controls/matthew_skew"),
    log:
        "<logs>/known_skew.log",
    benchmark:
        "<timings>/known_skew.tsv"
    params:
        run=script("klmat/known_skew"),
        sizes=literal(CONTROLS["skew"]["items"]),
        exponents=literal(CONTROLS["skew"]["exponents"]),
    shell:
        "{params.run} --items {params.sizes:q} --exponents {params.exponents:q} "
        "--table {output.table:q} --log {log:q}"
