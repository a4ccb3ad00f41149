# One job draws all the figures that a study has in one folder of figures/.

from itemfair.methods.registry import module_of


def figures_in(study, folder):
    return {
        name: {
            "plot": f"itemfair.studies.{study}.{entry['plot']}",
            "tables": entry.get("tables", [name]),
            "options": entry.get("options", {}),
        }
        for name, entry in OUTPUTS[study]["figures"].items()
        if name.startswith(f"{folder}/")
    }


def plot_script(figures):
    """The methods' own files hold their titles and colours."""
    modules = (entry["plot"].rpartition(".")[0] for entry in figures.values())
    methods = map(module_file, map(module_of, config["comparison"]["methods"]))
    return script("shared/plot", *modules, files=methods)


for study, place in {(s, n.split("/")[0]): 0 for s in STUDIES for n in OUTPUTS[s]["figures"]}:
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
