"""Tables for a paper. They need the LaTeX package booktabs."""

import re
from collections.abc import Iterable

import pandas as pd

_SPECIAL = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after \\ or a rule, they would be its argument
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "−": "$-$",
    }
)
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
_SPACE = re.compile(r"[\s\x00-\x1f\x7f]+")


def latex_table(grid: pd.DataFrame, labels: int = 1) -> str:
    """Return a `tabular` of cells that are already formatted. Every cell is taken as plain text.

    The first `labels` columns are aligned left, and the rest right.
    """
    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{{'l' * labels}{'r' * (grid.shape[1] - labels)}}}",
        r"\toprule",
        _row(grid.columns),
        r"\midrule",
        *map(_row, grid.itertuples(index=False)),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[object]) -> str:
    texts = (_MINUS.sub("−", _SPACE.sub(" ", str(cell))) for cell in cells)
    return " & ".join(text.translate(_SPECIAL).replace("--", "-{}-{}") for text in texts) + r" \\"
