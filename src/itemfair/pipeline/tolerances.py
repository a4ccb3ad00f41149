"""Comparing two runs' tables: python -m itemfair.pipeline.tolerances EXPECTED_DIR ACTUAL_DIR.

A table's entry in its study's outputs.yaml may have these keys.

within: for each column, how far two machines may differ, or {COLUMN: {VALUE: tolerance}} to go by
    another column. A metric of lists has its own tolerance. Any other number, and one in a
    sentence, must agree to its printed digits.
chaotic: a query for `rows` that round-off moves freely. Their `column` must only be further from
    0, on average, than in the rows that `beyond` selects.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from itemfair.metrics.lists import METRICS
from itemfair.pipeline.settings import studies
from itemfair.tables import read_table

_DECIMAL = re.compile(r"([-+]?\d+\.\d+)")


def table_entries() -> dict[str, dict[str, Any]]:
    listed = (study.get("tables", {}).items() for study in studies().values())
    return {name: entry or {} for each in listed for name, entry in each} | {"claims": {}}


def differences(expected: pd.DataFrame, actual: pd.DataFrame, entry: dict[str, Any]) -> list[str]:
    """Describe each column that differs."""
    if list(expected) != list(actual) or len(expected) != len(actual):
        return ["the rows or columns differ"]
    found = []
    if (chaotic := entry.get("chaotic")) and not expected.equals(actual):
        sizes = [
            actual.query(chaotic[key])[chaotic["column"]].abs().mean() for key in ("rows", "beyond")
        ]
        if sizes[0] <= sizes[1]:
            found.append(f"the rows with {chaotic['rows']} are no worse than the rest")
        steady = ~expected.eval(chaotic["rows"])
        expected, actual = expected[steady], actual[steady]
    within = {key: metric.tolerance for key, metric in METRICS.items()} | entry.get("within", {})
    for column in expected:
        tolerance, old, new = within.get(column, 1e-9), expected[column], actual[column]
        if isinstance(tolerance, dict):
            ((other, by_value),) = tolerance.items()
            tolerance = expected[other].map(by_value).to_numpy()
        if old.dtype.kind in "if" and new.dtype.kind in "if":
            apart = ~np.isclose(new, old, rtol=2e-6, atol=tolerance, equal_nan=True)
            row = (new - old)[apart].abs().fillna(np.inf).idxmax() if apart.any() else None
        else:
            apart = ~np.array(list(map(_same_text, old, new)), bool)
            row = old.index[apart][0] if apart.any() else None
        if apart.any():
            found.append(
                f"{column} differs in {apart.sum()} rows, as far as {old[row]} → {new[row]}"
            )
    return found


def compare(expected: Path, actual: Path, names: Iterable[str]) -> dict[str, list[str]]:
    """Return the differences of each table that has any."""
    entries, found = table_entries(), {}
    for name in names:
        old, new = expected / f"{name}.csv", actual / f"{name}.csv"
        found[name] = [f"{file} is missing" for file in (old, new) if not file.is_file()]
        try:
            found[name] = found[name] or differences(
                read_table(old), read_table(new), entries[name]
            )
        except (ValueError, TypeError, KeyError) as error:
            found[name] = [f"it cannot be compared ({error})"]
    return {name: problems for name, problems in found.items() if problems}


def _same_text(old: Any, new: Any) -> bool:
    """Let a decimal number in the text differ by one in its last place, as rounding can make it."""
    a, b = _DECIMAL.split(str(old)), _DECIMAL.split(str(new))
    return a[::2] == b[::2] and all(
        abs(float(x) - float(y)) < 1.5 * 10.0 ** -len(x.partition(".")[2])
        for x, y in zip(a[1::2], b[1::2], strict=True)
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(str(__doc__).splitlines()[0])
    folders = Path(sys.argv[1]), Path(sys.argv[2])
    optional = {n for s in studies().values() if s.get("optional") for n in s["tables"]}
    wanted = (n for n in table_entries() if n not in optional or (folders[1] / f"{n}.csv").exists())
    lines = [f"{name}: {'; '.join(each)}" for name, each in compare(*folders, wanted).items()]
    print("\n".join(lines) or "Every table is within its tolerance.")
    sys.exit(bool(lines))
