# itemfair: two papers on fairness to items, replicated. Start with README.md.

import os
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")


configfile: Path(workflow.basedir, "config/config.yaml")


if os.environ.get("ITEMFAIR_DEMO"):

    configfile: Path(workflow.basedir, "config/demo.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/targets.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/pca.smk"
include: "workflow/rules/klmat.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/controls.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/audit.smk"
include: "workflow/rules/figures.smk"


rule all:
    default_target: True
    input:
        target("report"),
        AUDITS,


for name in TARGETS:

    rule:
        name:
            name
        input:
            target(name),


rule audit:
    input:
        AUDITS,
