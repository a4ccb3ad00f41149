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
        report("<results>/figures/{table}.csv", caption="../report/table.rst", category="Tables"),
    log:
        "<logs>/table/{table}.log",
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
        report("<results>/figures/{figure}.png", caption="../report/figure.rst", category="Figures"),
        "<results>/figures/{figure}.pdf",
    log:
        "<logs>/plot/{figure}.log",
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
        report("<results>/figures/claims.csv", caption="../report/claims.rst", category="Verdicts"),
    log:
        "<logs>/claims.log",
    params:
        **job("claims", synthetic=SYNTHETIC, folder=f"{R}/figures"),
    shell:
        RUN


rule pages:
    """The report as one HTML page, and its figures and verdicts as Markdown."""
    input:
        expand("<results>/data/{dataset}.npz", dataset=SOURCES),
        figure_files(),
    output:
        "<results>/report.html",
        "<results>/results.md",
    log:
        "<logs>/pages.log",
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
        "<results>/published/{target}.txt",
    log:
        "<logs>/publish/{target}.log",
    localrule: True
    params:
        **job("publish", allowed=AS_IN_PAPERS, copies=lambda w: copies(w.target)),
    shell:
        RUN
