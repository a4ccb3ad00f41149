"""Comparing two runs' tables: python -m itemfair.pipeline.tolerances EXPECTED_DIR ACTUAL_DIR."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from itemfair.pipeline.code import ROOT
from itemfair.pipeline.settings import read_yaml
from itemfair.tables import read_table


def differences(expected: pd.DataFrame, actual: pd.DataFrame, within: dict[str, Any]) -> list[str]:
    """Describe each column that differs. workflow/tables.yaml explains `within`."""
    if list(expected) != list(actual) or len(expected) != len(actual):
        return ["the rows or columns differ"]
    found = []
    if "unstable" in expected:  # chaotic training: check only that it is worse than beta = 0
        klmat = actual[(actual.protocol == "controlled") & (actual.method == "klmat")]
        if klmat.value[klmat.unstable].abs().mean() <= klmat.value[klmat.beta == 0].abs().mean():
            found.append("the unstable rows are no worse than beta = 0")
        expected, actual = expected[~expected.unstable], actual[~expected.unstable]
    for column in expected:
        tolerance, old, new = within.get(column, 1e-9), expected[column], actual[column]
        if tolerance is None:
            continue
        if old.dtype.kind in "if" and new.dtype.kind in "if":
            if isinstance(tolerance, dict):  # by protocol
                tolerance = expected.protocol.map(tolerance).to_numpy()
            same = np.isclose(new, old, rtol=2e-6, atol=tolerance, equal_nan=True)
        else:
            same = (old == new) | (old.isna() & new.isna())
        if not same.all():
            row = old.index[~same][0]
            found.append(f"{column} differs in {(~same).sum()} rows, first {old[row]} → {new[row]}")
    return found


def compare(expected: Path, actual: Path) -> list[str]:
    tables = read_yaml(ROOT / "workflow/tables.yaml")
    found = []
    for name, spec in tables.items():
        files = expected / f"{name}.csv", actual / f"{name}.csv"
        if missing := [str(file) for file in files if not file.is_file()]:
            found.append(f"{name}: {missing[0]} is missing")
        else:
            pair = (read_table(file) for file in files)
            found += [f"{name}: {d}" for d in differences(next(pair), next(pair), spec["within"])]
    return found


if __name__ == "__main__":
    problems = compare(*map(Path, sys.argv[1:3]))
    print("\n".join(problems) or "Every table is within its tolerance.")
    sys.exit(bool(problems))
