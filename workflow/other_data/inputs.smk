# The input functions of the rules beside this file.

PAGE_SOURCES = [
    *PACKAGE.glob("studies/other_data/templates/*"),
    *PACKAGE.glob("report/templates/*"),
    *ROOT.glob("workflow/*/outputs.yaml"),
]


def has_ratings(scope):
    """Of the public sets, only the two of KL-Mat's own paper have any."""
    return scope != PUBLIC and not own_facts(scope)["no_ratings"]


def files_of(scope):
    names = settings.replicated_files(has_ratings(scope))
    return [f"{R}/{scope}/{name}" for name in names if name != "report.html"]


def is_evidence(file):
    return file.endswith(".csv") and Path(file).name != "claims.csv"
