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
        old, new = expected / f"{name}.csv", actual / f"{name}.csv"
        problems = [f"{file} is missing" for file in (old, new) if not file.is_file()]
        problems = problems or differences(read_table(old), read_table(new), spec["within"])
        found += [f"{name}: {problem}" for problem in problems]
    return found


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    problems = compare(Path(sys.argv[1]), Path(sys.argv[2]))
    print("\n".join(problems) or "Every table is within its tolerance.")
    sys.exit(bool(problems))
