# The input functions of the rules that draw.

from itemfair.registry import module_of

FIGURES = {
    name: entry | {"study": study}
    for study, listed in OUTPUTS.items()
    for name, entry in listed["figures"].items()
}
OWN_FIGURES = settings.replicated(ratings=True)["figures"]
METHOD_FILES = {
    *PACKAGE.glob("methods/*.py"),
    *(module_file(module_of(method)) for method in config["comparison"]["methods"]),
}


def figure_entry(wildcards):
    if wildcards.folder == "figures":
        return FIGURES[wildcards.figure]
    return OWN_FIGURES[wildcards.figure] | {"study": "other_data"}


def figure_category(wildcards):
    return OUTPUTS[figure_entry(wildcards)["study"]]["title"]


def plot_function(wildcards):
    """A figure names `module.function` of its own study, or `study.module.function`."""
    entry = figure_entry(wildcards)
    return ".".join(["itemfair.studies", *[entry["study"], *entry["plot"].split(".")][-3:]])


def drawn_tables(wildcards):
    """Return a figure's tables, and then the published points to draw behind it, if it has any."""
    entry = figure_entry(wildcards)
    study, names = OUTPUTS[entry["study"]], entry.get("tables", [wildcards.figure])
    tables = [f"{R}/{wildcards.folder}/{name}.csv" for name in names]
    if entry.get("points") not in study["tables"]:
        return tables
    if "published" in study:  # the table of matches would need every figure of the paper
        return [*tables, ROOT / "workflow" / entry["study"] / study["published"]]
    return tables + table_files([entry["points"]])
