# The tables, figures and targets that the studies list in their outputs.yaml.

from itemfair.loading import module_of

OUTPUTS = settings.planned(config)
REPORTED = {key: each for key, each in OUTPUTS.items() if each["figures"] and not each["optional"]}
TARGETS = ["report", *{name: 0 for each in OUTPUTS.values() for name in each.get("targets", ())}]
GALLERY = f"{R}/figures/README.md"
ARTICLE = {"html": f"{R}/report.html", "pdf": f"{R}/article.pdf", "markdown": f"{R}/results.md"}


def table(name):
    """Mark an output as one of the listed tables."""
    return report(f"{R}/figures/{name}.csv", str(ROOT / "workflow/report/table.rst"), "Tables")


def table_files(names):
    return [f"{R}/figures/{name}.csv" for name in names]


def study_files(outputs, beginnings=("",)):
    images = [
        f"{R}/figures/{name}.{kind}" for name in outputs["figures"] for kind in ("png", "pdf")
    ]
    wanted = tuple(f"{R}/figures/{each}" for each in beginnings)
    return [file for file in table_files(outputs["tables"]) + images if file.startswith(wanted)]


def reported_files():
    return [file for each in REPORTED.values() for file in study_files(each)]


def listed_files(name):
    """Return the tables and figures that any study lists under a target."""
    listed = ((each, each.get("targets", {}).get(name, ())) for each in OUTPUTS.values())
    return [file for each, beginnings in listed for file in study_files(each, beginnings)]


def built(name):
    """Return the files of a target."""
    if name == "report":
        return [*reported_files(), f"{R}/figures/claims.csv", GALLERY, *ARTICLE.values()]
    return listed_files(name) + [GALLERY] * (name == "paper")


def target(name):
    """Add the last step, which compares and publishes, if this run is the replication itself."""
    return built(name) + [VERDICTS / f"{name}.json"] * AS_IN_PAPERS


def published_points(study, figure):
    """Return the table of points to draw behind a figure, if this run builds one."""
    return [figure["points"]] if figure.get("points") in OUTPUTS[study]["tables"] else []


def figures_in(study, folder):
    return {
        name: {
            "plot": f"itemfair.studies.{study}.{entry['plot']}",
            "tables": entry.get("tables", [name]) + published_points(study, entry),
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
