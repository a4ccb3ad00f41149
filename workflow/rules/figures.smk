# One job draws all the figures that a study has in one folder of figures/.


for study, place in {(s, Path(n).parent.name): 0 for s in OUTPUTS for n in OUTPUTS[s]["figures"]}:
    figures = figures_in(study, place)
    name = f"plot_{study}" if place == study else f"plot_{study}_{place}"

    rule:
        name:
            name
        input:
            tables=table_files({each: 0 for entry in figures.values() for each in entry["tables"]}),
        output:
            pngs=[
                report(f"{R}/figures/{each}.png", "../report/figure.rst", OUTPUTS[study]["title"])
                for each in figures
            ],
            pdfs=[f"{R}/figures/{each}.pdf" for each in figures],
        log:
            f"{R}/logs/{name}.log",
        benchmark:
            f"{R}/timings/{name}.tsv"
        params:
            run=plot_script(figures),
            figures=figures,
        shell:
            "{params.run} --figures {params.figures:q} --tables {input.tables:q} "
            "--pngs {output.pngs:q} --pdfs {output.pdfs:q} --log {log:q}"
