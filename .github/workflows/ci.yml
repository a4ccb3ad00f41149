name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  reproduce:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: envs/*.txt
      - name: Test, and regenerate the papers' figures from the real data
        run: bash .ci/run --download
      - name: Regenerate the controls, the other data sets, the comparison and the article
        run: scripts/reproduce all other_data comparison --check --quiet rules host reason
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: figures-python-${{ matrix.python }}
          path: |
            results/figures
            results/report.html
            results/*.pdf

  floors:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: envs/requirements-floors.txt
      - name: Test the library on its oldest dependencies, beside RecTools
        run: scripts/test-floors
