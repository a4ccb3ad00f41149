"""A claim, its rule, and what rules have in common.

A rule uses the paper's own threshold, a 95% interval, or the order of the paper's exact curves; it
has no cut of ours.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import find_dataset
from itemfair.metrics.intervals import mean_interval

Table: TypeAlias = pd.DataFrame
_Rows = TypeVar("_Rows", pd.DataFrame, pd.Series)


class NotMeasured(LookupError):
    """Under other settings than the papers', a table may lack the rows that a rule needs."""


@dataclass(frozen=True)
class Finding:
    """What was measured and whether each condition of the rule holds; the same for a control.

    It is `undecided` if the conditions that fail do so only because their intervals are too wide.
    """

    measured: str
    conditions: Sequence[Any]
    control: str = ""
    control_conditions: Sequence[Any] = ()
    undecided: bool = False

    @property
    def verdict(self) -> str:
        if self.undecided and not all(self.conditions):
            return "inconclusive"
        return ("not reproduced", "partly", "reproduced")[_how_many(self.conditions)]

    @property
    def survives(self) -> str:
        answer = ("no", "partly", "yes")[_how_many(self.control_conditions)]
        return answer if self.control_conditions else ""


def _how_many(conditions: Sequence[Any]) -> int:
    return 2 if all(conditions) else int(any(conditions))


@dataclass(frozen=True)
class Claim:
    """`measure` takes the `evidence` tables, in order. `rule` says in words what it tests."""

    section: str
    claim: str
    stated: str
    rule: str
    evidence: Sequence[str]
    measure: Callable[..., Finding]
    kind: Literal["main", "further", "erratum"] = "further"

    @property
    def key(self) -> str:
        return self.measure.__name__


class Claims(list[Claim]):
    def add(
        self, section: str, claim: str, **more: Any
    ) -> Callable[[Callable[..., Finding]], None]:
        """Register the decorated function as a claim's rule, under the function's name."""
        return lambda measure: self.append(Claim(section, claim, measure=measure, **more))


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


def runs(holds: pd.Series) -> str:
    """Describe where a condition holds along its index, such as "1, 298 to 307"."""
    stretches = holds.index.to_series()[holds].groupby((~holds).cumsum()[holds])
    spans = (f"{s.iloc[0]:g}" + f" to {s.iloc[-1]:g}" * (len(s) > 1) for _, s in stretches)
    return ", ".join(spans) or "none"


def below(lower: Any, upper: Any) -> bool:
    """Say whether the 95% interval of one sample's mean lies wholly below another's."""
    return bool(mean_interval(np.asarray(lower))[2] < mean_interval(np.asarray(upper))[1])


def interval(row: pd.Series) -> str:
    return f"{row.lead:+.3f} (95%: {row.lead_low:+.3f} to {row.lead_high:+.3f})"


def on_each(texts: dict[str, str]) -> str:
    return "; ".join(f"{find_dataset(dataset).title}: {text}" for dataset, text in texts.items())
