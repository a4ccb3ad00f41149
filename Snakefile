# itemfair: papers on fairness to items, replicated. docs/workflow.md explains this workflow.

from snakemake.utils import min_version

min_version("9.27")

# `gitfile` finds no relative path from the top of a repository, so the first file is named in full.
TOP, FIRST = workflow.current_basedir, "workflow/rules/checkout.smk"


include: gitfile(TOP.repo_path, FIRST, commit=TOP.ref) if hasattr(TOP, "repo_path") else FIRST


configfile: ROOT / "config/config.yaml"


report: f"{ROOT}/workflow/report/workflow.rst"


include: ROOT / "workflow/rules/common.smk"
include: ROOT / "workflow/rules/outputs.smk"
include: ROOT / "workflow/rules/data.smk"
include: ROOT / "workflow/rules/own_files.smk"
include: ROOT / "workflow/rules/scopes.smk"


for study in OUTPUTS:  # pca, pca2025, klmat, ..., as in workflow/studies.yaml

    include: ROOT / f"workflow/{study}/rules.smk"


include: ROOT / "workflow/rules/figures.smk"
include: ROOT / "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        report=target("report"),
        audits=rules.audit.input,


for name in TARGETS:  # report, paper, benchmark, ..., as in each study's outputs.yaml

    rule:
        name:
            name
        input:
            files=target(name),
