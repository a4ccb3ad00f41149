# conda env create -f envs/environment.yaml && conda activate itemfair && pip install --no-deps -e .
name: itemfair
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pip
  - pip:
      - -r requirements.txt
