# From the repository root: conda env create -f environment.yml
# Tracks with confirmed_by or excluded_by also need bedtools: conda install -c bioconda bedtools
name: m6aflow
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
      - .
