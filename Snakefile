# itemfair: papers on fairness to items, replicated. Start with README.md.

from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

STUDIES = ["pca", "pca2025", "klmat", "comparison", "benchmark", "audit"]


configfile: Path(workflow.basedir, "config/config.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/outputs.smk"
include: "workflow/rules/data.smk"


for study in STUDIES:

    include: f"workflow/{study}/rules.smk"


include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        report=target("report"),
        audits=rules.audit.input,


for name in TARGETS:

    rule:
        name:
            name
        input:
            files=target(name),
