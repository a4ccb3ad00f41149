"""The numbers of sections, figures, tables, equations and citations, which all media share."""

import re
from collections import Counter


class Numbering:
    """Number things as a template meets them. A reference may come first, or in another document.

    Attributes:
        cited: the keys of the works that the current document cites, in order.
    """

    def __init__(self) -> None:
        self.labels: dict[str, str] = {}
        self.begin("")

    def begin(self, prefix: str) -> None:
        """Start a document, whose numbers all have this prefix."""
        self.prefix, self.counts, self.cited = prefix, Counter[str](), list[str]()

    def next(self, kind: str, key: str = "") -> str:
        """Return the next number of a "Section", "Subsection", "Figure", "Table" or "Equation"."""
        self.counts[kind] += 1
        if kind == "Section":
            self.counts["Subsection"] = 0
        within = f"{self.counts['Section']}." * (kind == "Subsection")
        number = f"{self.prefix}{within}{self.counts[kind]}"
        name = "Section" if within else kind
        self.labels[key] = f"({number})" if kind == "Equation" else f"{name}\xa0{number}"
        return number

    def ref(self, key: str) -> str:
        return f"\0{key}\0"

    def cite(self, *keys: str) -> str:
        self.cited += [key for key in keys if key not in self.cited]
        return f"[{', '.join(str(self.cited.index(key) + 1) for key in keys)}]"

    def resolved(self, text: str) -> str:
        return re.sub("\0(.*?)\0", lambda found: self.labels[found[1]], text)
