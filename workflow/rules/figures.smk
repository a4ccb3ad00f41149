# From parts to tables, figures, verdicts and the report; last, into figures/.


wildcard_constraints:
    table="|".join(name for name in TABLES if name != "claims"),
    figure="|".join(FIGURES),
    target="|".join(TARGETS),


rule table:
    """Gather the rows and columns that workflow/tables.yaml lists."""
    input:
        table_parts,
    output:
        report(R + "/figures/{table}.csv", caption="../report/table.rst", category="Tables"),
    log:
        R + "/logs/table/{table}.log",
    params:
        **job(
            "table",
            synthetic=SYNTHETIC,
            where=lambda w: TABLES[w.table].get("where", {}),
            columns=lambda w: TABLES[w.table]["columns"],
        ),
    shell:
        RUN


rule plot:
    """Draw one figure from its tables."""
    input:
        figure_tables,
    output:
        report(R + "/figures/{figure}.png", caption="../report/figure.rst", category="Figures"),
        R + "/figures/{figure}.pdf",
    log:
        R + "/logs/plot/{figure}.log",
    params:
        **job(
            "plot", also=plot_module, synthetic=SYNTHETIC, plot=lambda w: FIGURES[w.figure]["plot"]
        ),
        caption=lambda w: FIGURES[w.figure]["caption"],
    shell:
        RUN


rule claims:
    """Judge each claim of the papers from the tables."""
    input:
        table_files(name for name in TABLES if name != "claims"),
    output:
        report(R + "/figures/claims.csv", caption="../report/claims.rst", category="Verdicts"),
    log:
        R + "/logs/claims.log",
    params:
        **job("claims", synthetic=SYNTHETIC, folder=R + "/figures"),
    shell:
        RUN


rule pages:
    """The report as one HTML page, and its figures and verdicts as Markdown."""
    input:
        expand(R + "/data/{dataset}.npz", dataset=SOURCES),
        figure_files(),
    output:
        R + "/report.html",
        R + "/results.md",
    log:
        R + "/logs/pages.log",
    params:
        **job(
            "pages",
            also=lambda w: (PACKAGE / "report/templates").iterdir(),
            config={
                key: value for key, value in config.items() if key not in ("data_dir", "datasets")
            },
            figures=list(FIGURES.items()),
            as_in_papers=AS_IN_PAPERS,
        ),
    shell:
        RUN


rule publish:
    """Copy a completed target into figures/."""
    input:
        lambda w: built(w.target),
    output:
        R + "/published/{target}.txt",
    log:
        R + "/logs/publish/{target}.log",
    localrule: True
    params:
        **job("publish", allowed=AS_IN_PAPERS, copies=lambda w: copies(w.target)),
    shell:
        RUN
