# How the Snakemake workflow catalog presents this workflow.
usage:
  mandatory-flags:
    desc: No flag is needed. Snakemake must run on Python 3.11 to 3.13.
    flags: []
  software-stack-deployment:
    conda: true # one environment with the pinned packages serves all rules
    apptainer: false
    apptainer+conda: false
  report: true
