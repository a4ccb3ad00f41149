"""What the workflow and its jobs need besides the science."""

from itemfair.pipeline.code import ROOT

SNAKEFILE = str(ROOT / "Snakefile")  # for the `module` statement of another Snakefile
