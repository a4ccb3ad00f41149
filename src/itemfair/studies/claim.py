"""A claim, its rule, and what rules have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import pandas as pd

Table: TypeAlias = pd.DataFrame
_Rows = TypeVar("_Rows", pd.DataFrame, pd.Series)


class NotMeasured(LookupError):
    """Under other settings than the papers', a table may lack the rows that a rule needs."""


@dataclass(frozen=True)
class Finding:
    """What was measured, whether each condition of the rule holds, and what a control adds."""

    measured: str
    conditions: Sequence[Any]
    control: str = ""

    @property
    def verdict(self) -> str:
        if all(self.conditions):
            return "reproduced"
        return "partly" if any(self.conditions) else "not reproduced"


@dataclass(frozen=True)
class Claim:
    """`measure` takes the `evidence` tables, in order. `rule` says in words what it tests."""

    key: str
    section: str
    claim: str
    stated: str
    rule: str
    evidence: Sequence[str]
    measure: Callable[..., Finding]
    headline: bool = False


class Claims(list[Claim]):
    def add(
        self,
        section: str,
        claim: str,
        *,
        stated: str,
        rule: str,
        evidence: Sequence[str],
        headline: bool = False,
    ) -> Callable[[Callable[..., Finding]], None]:
        """Register the decorated function as a claim's rule, under the function's name."""
        return lambda measure: self.append(
            Claim(measure.__name__, section, claim, stated, rule, evidence, measure, headline)
        )


def some(rows: _Rows) -> _Rows:
    if rows.empty:
        raise NotMeasured
    return rows


def select(table: Table, **values: Any) -> Table:
    """Return the rows that have all these values."""
    return some(table[table[list(values)].eq(pd.Series(values)).all(axis=1)])


def curves(table: Table, x: str, y: str = "auc", by: str = "method", **values: Any) -> Table:
    """Return some rows as one column for each method, at the x values that all have."""
    return some(select(table, **values).pivot(index=x, columns=by, values=y).dropna())


def throughout(holds: pd.Series) -> list[bool]:
    """Return two conditions: that something holds everywhere, and in at least 90% of places."""
    return [some(holds).all(), holds.mean() >= 0.9]


def runs(holds: pd.Series) -> str:
    """Describe where a condition holds along its index, such as "1, 298 to 307"."""
    stretches = holds.index.to_series()[holds].groupby((~holds).cumsum()[holds])
    spans = (f"{s.iloc[0]:g}" + f" to {s.iloc[-1]:g}" * (len(s) > 1) for _, s in stretches)
    return ", ".join(spans) or "none"
