# The tables, figures and targets that the studies list in their outputs.yaml.

OUTPUTS = settings.planned(config)
REPORTED = {key: each for key, each in OUTPUTS.items() if each["figures"] and not each["optional"]}
TARGETS = ["report", *{name: 0 for each in OUTPUTS.values() for name in each.get("targets", ())}]
GALLERY = f"{R}/figures/README.md"
ARTICLE = {
    "html": [f"{R}/report.html"],
    "pdfs": [f"{R}/{name}.pdf" for name in ("article", "supplement", "extension")],
    "pages": [f"{R}/{name}.md" for name in ("results", "supplement", "extension")],
}


def table(name, scope="figures"):
    """Mark an output as one of the listed tables."""
    return report(f"{R}/{scope}/{name}.csv", str(ROOT / "workflow/report/table.rst"), "Tables")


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
        return [*reported_files(), f"{R}/figures/claims.csv", GALLERY, *sum(ARTICLE.values(), [])]
    return listed_files(name) + [GALLERY] * (name == "paper")


def target(name):
    """Add the last step, which compares and publishes, if this run is the replication itself."""
    return built(name) + [VERDICTS / f"{name}.json"] * AS_IN_PAPERS


def claim_modules(*studies):
    return {study: OUTPUTS[study]["claims"] for study in studies}


def claim_code(*studies):
    return [f"itemfair.studies.{s}.{module}" for s in studies for module in OUTPUTS[s]["claims"]]
