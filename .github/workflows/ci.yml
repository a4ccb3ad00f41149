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
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: envs/*.txt
      - name: Test, and regenerate the figures from the real data
        run: bash .ci/run --download
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: figures-python-${{ matrix.python }}
          path: |
            results/figures
            results/report.html
