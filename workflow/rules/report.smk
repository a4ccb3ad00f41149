# The verdicts and the report; last, the comparison with figures/, and the copy into it.

JUDGED = [study for study, each in REPORTED.items() if "claims" in each]
TEMPLATES = [*PACKAGE.glob("studies/article/templates/*"), *PACKAGE.glob("report/templates/*")]
QUOTED = [*ROOT.glob("figures/other_data/claims.csv")] * AS_IN_PAPERS
DRAWN = {study: each for study, each in OUTPUTS.items() if each["figures"]}


rule claims:
    """Judge each claim of the papers from the tables. Those on other data are the committed ones."""
    input:
        tables=table_files(name for each in REPORTED.values() for name in each["tables"]),
    output:
        claims=report("<results>/figures/claims.csv", "../report/claims.rst", "Verdicts"),
    log:
        "<logs>/claims.log",
    benchmark:
        "<timings>/claims.tsv"
    params:
        run=script("shared/claims", *claim_code(*JUDGED), files=QUOTED),
        quoted=QUOTED,
        modules=claim_modules(*JUDGED),
        results=lambda w: R,
    shell:
        "{params.run} --modules {params.modules:q} --results {params.results:q} "
        "--quoted {params.quoted:q} --claims {output.claims:q} --log {log:q}"


rule gallery:
    """The index of the papers' figures, each with its tables and its match."""
    input:
        files=listed_files("paper"),
    output:
        page=GALLERY,
    log:
        "<logs>/gallery.log",
    benchmark:
        "<timings>/gallery.tsv"
    params:
        run=script("shared/gallery", files=[*TEMPLATES, *ROOT.glob("workflow/*/*.smk")]),
        studies=literal(DRAWN),
        as_in_papers=AS_IN_PAPERS,
        results=lambda w: R,
    shell:
        "{params.run} --results {params.results:q} --studies {params.studies:q} "
        "--as-in-papers {params.as_in_papers} --page {output.page:q} --log {log:q}"


rule article:
    """The article, its supplement and the extension's report. They quote some committed tables."""
    input:
        records=records(*{name: 0 for each in REPORTED.values() for name in each["datasets"]}),
        files=[*reported_files(), rules.claims.output.claims],
    output:
        **ARTICLE,
    log:
        "<logs>/article.log",
    benchmark:
        "<timings>/article.tsv"
    params:
        run=script("shared/article", files=[*TEMPLATES, *ROOT.glob("figures/**/*.csv")]),
        results=lambda w: R,
        context=literal(
            {"config": settings.scientific(config), "studies": DRAWN, "as_in_papers": AS_IN_PAPERS}
        ),
    shell:
        "{params.run} --records {input.records:q} --files {input.files:q} "
        "--results {params.results:q} --context {params.context:q} --html {output.html:q} "
        "--pdfs {output.pdfs:q} --pages {output.pages:q} --log {log:q}"


rule publish:
    """Compare a completed target with figures/, which is no output: Snakemake would delete it first."""
    input:
        files=lambda w: built(w.target),
    output:
        verdict=f"{VERDICTS}/{{target}}.json",
    log:
        "<logs>/publish/{target}.log",
    localrule: True
    params:
        run=script("shared/publish"),
        results=lambda w: R,
        check=config["check"],
        accept=config["accept"],
        deliver=workflow.modifier.is_main_snakefile(),  # a module leaves its user's figures/ alone
    shell:
        "{params.run} --files {input.files:q} --results {params.results:q} --check {params.check} "
        "--accept {params.accept} --deliver {params.deliver} --verdict {output.verdict:q} --log {log:q}"
