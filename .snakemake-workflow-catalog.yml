# How the Snakemake workflow catalog presents this workflow.
usage:
  mandatory-flags:
    desc: >-
      No flag is needed. The rules run the Python package itemfair, so first install this repository,
      at the same version, beside Snakemake: `pip install '.[als]'` in a checkout.
    flags: []
  # Every rule runs in the environment that runs Snakemake. envs/environment.yaml describes one.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
