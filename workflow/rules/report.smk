# The verdicts and the report; last, the comparison with figures/, and the copy into it.

CLAIMS = {study: each["claims"] for study, each in REPORTED.items() if "claims" in each}
TEMPLATES = [*PACKAGE.glob("studies/article/templates/*"), *PACKAGE.glob("report/templates/*")]


rule claims:
    """Judge each claim of the papers from the tables."""
    input:
        tables=table_files(name for each in REPORTED.values() for name in each["tables"]),
    output:
        claims=report("<results>/figures/claims.csv", "../report/claims.rst", "Verdicts"),
    log:
        "<logs>/claims.log",
    benchmark:
        "<timings>/claims.tsv"
    params:
        run=script(
            "shared/claims", *(f"itemfair.studies.{s}.{m}" for s in CLAIMS for m in CLAIMS[s])
        ),
        modules=CLAIMS,
        results=lambda w: R,
    shell:
        "{params.run} --modules {params.modules:q} --results {params.results:q} "
        "--claims {output.claims:q} --log {log:q}"


rule pages:
    """The report as one HTML page, and as Markdown. Its first lines depend on the committed tables."""
    input:
        records=records(*{name: 0 for each in REPORTED.values() for name in each["datasets"]}),
        files=built("report")[:-2],
    output:
        html="<results>/report.html",
        markdown="<results>/results.md",
    log:
        "<logs>/pages.log",
    benchmark:
        "<timings>/pages.tsv"
    params:
        run=script("shared/pages", files=[*TEMPLATES, *ROOT.glob("figures/**/*.csv")]),
        results=lambda w: R,
        context={
            "config": settings.scientific(config),
            "studies": {study: each for study, each in OUTPUTS.items() if each["figures"]},
            "as_in_papers": AS_IN_PAPERS,
        },
    shell:
        "{params.run} --records {input.records:q} --files {input.files:q} "
        "--results {params.results:q} --context {params.context:q} --html {output.html:q} "
        "--markdown {output.markdown:q} --log {log:q}"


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
    shell:
        "{params.run} --files {input.files:q} --results {params.results:q} --check {params.check} "
        "--accept {params.accept} --verdict {output.verdict:q} --log {log:q}"
