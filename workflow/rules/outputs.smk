# The tables, figures and targets that the studies list in their outputs.yaml.

from itemfair.loading import module_of

OUTPUTS = {study: settings.read_yaml(ROOT / f"workflow/{study}/outputs.yaml") for study in STUDIES}
for outputs in OUTPUTS.values():
    for kind in "tables", "figures":
        outputs[kind] = {
            name: entry or {}
            for name, entry in outputs.get(kind, {}).items()
            if not (SYNTHETIC and entry and entry.get("real_data_only"))
        }
REPORTED = {k: each for k, each in OUTPUTS.items() if each["figures"] and not each.get("optional")}
TARGETS = ["report", *{name: 0 for each in OUTPUTS.values() for name in each.get("targets", ())}]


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


def built(name):
    """Return the files of a target."""
    if name == "report":
        files = [file for each in REPORTED.values() for file in study_files(each)]
        return [*files, f"{R}/figures/claims.csv", f"{R}/report.html", f"{R}/results.md"]
    listed = ((each, each.get("targets", {}).get(name, ())) for each in OUTPUTS.values())
    return [file for each, beginnings in listed for file in study_files(each, beginnings)]


def target(name):
    """Add the last step, which compares and publishes, if this run is the replication itself."""
    return built(name) + [VERDICTS / f"{name}.json"] * AS_IN_PAPERS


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
