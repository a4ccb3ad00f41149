# The papers' experiments on other data. The rules of workflow/pca/ and workflow/klmat/ run them;
# these read a user's file, judge the claims, and write the page.


include: "inputs.smk"


rule replicate:
    input:
        pages=expand("<results>/replicate/{name}/report.html", name=config["datasets"]),


checkpoint replicate_read:
    """Read an entry of `datasets`. What it holds decides which experiments follow."""
    input:
        history=HISTORY,
    output:
        records="<results>/data/own/{name}/records.npz",
        ratings="<results>/data/own/{name}/ratings.npz",
        facts="<results>/replicate/{name}/facts.json",
    log:
        "<logs>/replicate_read/{name}.log",
    benchmark:
        "<timings>/replicate_read/{name}.tsv"
    priority: 100
    resources:  # for a cluster, as for an audit
        mem_mb=lambda w: 1500 + 10 * unpacked_mb(w),
        runtime=lambda w: 4 + unpacked_mb(w) // 50,
    params:
        run=script("other_data/read"),
        source=literal(own_source),
        content=own_content("path", "names"),
        said_ratings=literal(lambda w: own_entry(w).get("ratings")),
        shown=lambda w: cutting(OWN + w.name)["cut"],
        size=lambda w: cut_size(OWN + w.name),
    shell:
        "{params.run} --source {params.source:q} --said-ratings {params.said_ratings} "
        "--shown {params.shown} --size {params.size:q} --records {output.records:q} "
        "--ratings {output.ratings:q} --facts {output.facts:q} --log {log:q}"


rule claims_on_each:
    """Judge on each data set the claims that need only one."""
    input:
        tables=lambda w: [file for file in files_of(w.scope) if is_evidence(file)],
    output:
        claims=scoped("claims"),
    log:
        "<logs>/claims_on_each/{scope}.log",
    benchmark:
        "<timings>/claims_on_each/{scope}.tsv"
    wildcard_constraints:
        scope=f"{PUBLIC}|replicate/{NAME}",
    params:
        run=script("other_data/claims", *claim_code("pca", "klmat")),
        modules=lambda w: claim_modules("pca", *["klmat"] * has_ratings(w.scope)),
        folder=lambda w: f"{R}/{w.scope}",
        datasets=lambda w: [dataset for _, dataset in shown_cuts(w.scope)],
    shell:
        "{params.run} --modules {params.modules:q} --folder {params.folder:q} "
        "--datasets {params.datasets:q} --claims {output.claims:q} --log {log:q}"


rule replicate_page:
    """The verdicts and figures of a user's file, as one page."""
    input:
        facts="<results>/replicate/{name}/facts.json",
        files=lambda w: files_of(f"replicate/{w.name}"),
    output:
        page="<results>/replicate/{name}/report.html",
    log:
        "<logs>/replicate_page/{name}.log",
    benchmark:
        "<timings>/replicate_page/{name}.tsv"
    params:
        run=lambda w: script("other_data/page", files=PAGE_SOURCES),
    shell:
        "{params.run} --facts {input.facts:q} --page {output.page:q} --log {log:q}"
