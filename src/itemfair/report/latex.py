"""Tables for a paper. They need the LaTeX package booktabs."""

import re
import textwrap
import unicodedata

import pandas as pd

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_SIGNS = {"−": "-", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "∞": r"\infty", "→": r"\to"}
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"  # those of LaTeX's default font
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
_SPACE = re.compile(r"[\s\x00-\x1f\x7f]+")


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return rf"$\{name.title() if letter.isupper() else name}$"


_SPECIAL = (
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after \\ or a rule, they would be its argument
    | {letter: _greek(letter) for letter in _GREEK}
    | {sign: f"${command}$" for sign, command in _SIGNS.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)


def latex_table(grid: pd.DataFrame, labels: int = 1, *, narrow: bool = False) -> str:
    """Return a `tabular` of cells that are already formatted. Every cell is taken as plain text.

    The first `labels` columns are aligned left, and the rest right. To be `narrow`, the type is
    small and the headings take several lines.
    """
    sides = "l" * labels + "r" * (grid.shape[1] - labels)
    headings = map(_stacked, grid.columns, sides) if narrow else map(_text, grid.columns)
    lines = [
        rf"\begin{{tabular}}{{{sides}}}",
        r"\toprule",
        " & ".join(headings) + r" \\",
        r"\midrule",
        *(" & ".join(map(_text, row)) + r" \\" for row in grid.itertuples(index=False)),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    if narrow:
        lines = [r"{\scriptsize\setlength{\tabcolsep}{2.5pt}%", *lines[:-1], lines[-1] + "}"]
    return "\n".join([r"% Needs \usepackage{booktabs}.", *lines]) + "\n"


def _stacked(heading: str, side: str) -> str:
    lines = r" \\ ".join(map(_text, textwrap.wrap(heading, 7, break_long_words=False)))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"


def _text(cell: object) -> str:
    text = _MINUS.sub("−", _SPACE.sub(" ", unicodedata.normalize("NFC", str(cell))))
    return "".join(map(_character, text)).replace("--", "-{}-{}")


def _character(char: str) -> str:
    """What pdfLaTeX lacks is shown there by its number. XeLaTeX and LuaLaTeX get it as it is."""
    letter, *marks = list(unicodedata.normalize("NFD", char))
    accented = char < "ſ" and letter.isascii() and set(marks) <= set(_ACCENTS)
    if char in _SPECIAL or accented or char in "ßæÆøØłŁœŒ–—‘’“”×·°±…€£":
        return _SPECIAL.get(char, char)
    return rf"\ifdefined\Umathchar {char}\else(U+{ord(char):04X})\fi{{}}"
