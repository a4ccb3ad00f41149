# One job draws each figure, so that asking for one builds only what it shows.


include: "figure_inputs.smk"


rule looks:
    """Each method's title and colour. They stand in its own file, which is slow to import."""
    input:
        history=HISTORY,
    output:
        looks="<results>/looks.json",
    log:
        "<logs>/looks.log",
    benchmark:
        "<timings>/looks.tsv"
    params:
        run=script("shared/looks", files=METHOD_FILES),
        methods=config["comparison"]["methods"],
    shell:
        "{params.run} --methods {params.methods:q} --looks {output.looks:q} --log {log:q}"


rule plot:
    """Draw a figure from its tables."""
    input:
        tables=drawn_tables,
        looks=rules.looks.output.looks,
    output:
        png=report("<results>/{folder}/{figure}.png", "../report/figure.rst", figure_category),
        pdf="<results>/{folder}/{figure}.pdf",
    log:
        "<logs>/plot/{folder}/{figure}.log",
    benchmark:
        "<timings>/plot/{folder}/{figure}.tsv"
    wildcard_constraints:
        folder=f"figures|replicate/{NAME}",
        figure="|".join({*FIGURES, *OWN_FIGURES}),
    params:
        run=lambda w: script("shared/plot", plot_function(w).rpartition(".")[0]),
        plot=plot_function,
        options=literal(lambda w: figure_entry(w).get("options", {})),
    shell:
        "{params.run} --plot {params.plot} --options {params.options:q} --tables {input.tables:q} "
        "--looks {input.looks:q} --png {output.png:q} --pdf {output.pdf:q} --log {log:q}"
