# Our variant of KL-Mat. It shares the splits and the baselines of workflow/klmat/.


rule further_methods:
    """Exposure-KL, dot-product MF and trivial predictions, under the controlled protocol."""
    input:
        records=records(*RATINGS),
        baselines=of_rated(PAPERS, "cosine_mf.npz"),
    output:
        table=table("controls/exposure_kl"),
    log:
        "<logs>/further_methods.log",
    benchmark:
        "<timings>/further_methods.tsv"
    params:
        run=script("exposure_kl/table"),
        seed=config["seed"],
        settings=KLMAT["controlled"],
        options={
            dataset: {key: CONTROLS[key] for key in ("constant", "strengths", "temperature")}
            | {"dot_product": CONTROLS["dot_product"][dataset]}
            for dataset in RATINGS
        },
    shell:
        "{params.run} --records {input.records:q} --baselines {input.baselines:q} "
        "--seed {params.seed} --settings {params.settings:q} --options {params.options:q} "
        "--table {output.table:q} --log {log:q}"
