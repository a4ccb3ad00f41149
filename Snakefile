# itemfair: papers on fairness to items, replicated. docs/workflow.md explains this workflow.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/checkout.smk"


configfile: ROOT / "config/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/outputs.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/own_files.smk"
include: "workflow/rules/scopes.smk"


for study in OUTPUTS:  # pca, pca2025, klmat, ..., as in workflow/studies.yaml

    include: f"workflow/{study}/rules.smk"


include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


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
