"""A claim, its rule, and what rules have in common.

A rule uses the paper's own threshold, a 95% interval, or the order of the paper's exact curves; it
has no cut of ours.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import title_of
from itemfair.metrics.intervals import mean_interval
from itemfair.studies.finding import Finding

Table: TypeAlias = pd.DataFrame
_Rows = TypeVar("_Rows", pd.DataFrame, pd.Series)
_Value = TypeVar("_Value")


class NotMeasured(LookupError):
    """Under other settings than the papers', a table may lack the rows that a rule needs."""


@dataclass(frozen=True)
class Claim:
    """A statement of a paper, and its test.

    Attributes:
        rule: what `measure` tests, in words.
        evidence: the tables that `measure` takes, in order. Names with a space between them
            become one table.
        on: the data sets of which the paper says it, if not all of its own.
        general: the claim as it reads for any one data set, if it can be judged on one.
    """

    section: str
    claim: str
    stated: str
    rule: str
    evidence: Sequence[str]
    measure: Callable[..., Finding]
    kind: Literal["main", "further", "erratum"] = "further"
    on: Sequence[str] = ()
    general: str = ""

    @property
    def key(self) -> str:
        return self.measure.__name__

    @property
    def tables(self) -> list[str]:
        return " ".join(self.evidence).split()

    def judge(self, tables: Mapping[str, Table], datasets: Collection[str] = ()) -> Finding:
        """Measure it on some data sets: by default, those of which the paper says it."""
        datasets = datasets or self.on

        def rows(names: str) -> Table:
            table = pd.concat(tables[name] for name in names.split() if name in tables)
            whole = not datasets or "dataset" not in table
            return table if whole else some(table[table.dataset.isin(datasets)])

        return self.measure(*map(rows, self.evidence))


class Claims(list[Claim]):
    def add(
        self, section: str, claim: str, *, general: str | bool = "", **more: Any
    ) -> Callable[[Callable[..., Finding]], None]:
        """Register the decorated function as a claim's rule. `general=True` repeats the claim."""
        more["general"] = claim if general is True else general
        return lambda measure: self.append(Claim(section, claim, measure=measure, **more))


def some(rows: _Rows) -> _Rows:
    if rows.empty:
        raise NotMeasured
    return rows


def select(table: Table, **values: Any) -> Table:
    """Return the rows that have all these values."""
    return some(table[table[list(values)].eq(pd.Series(values)).all(axis=1)] if values else table)


def curves(table: Table, x: str, y: str = "auc", by: str = "method", **values: Any) -> Table:
    """Return some rows as one column for each method, at the x values that all have."""
    return some(select(table, **values).pivot(index=x, columns=by, values=y).dropna())


def each_dataset(table: Table, measure: Callable[[Table], _Value]) -> dict[str, _Value]:
    """Measure each data set's rows, and return the results by its title."""
    return {title_of(key): measure(rows) for key, rows in table.groupby("dataset", sort=False)}


def on_each(found: Mapping[str, _Value], text: Callable[[_Value], str] = str) -> str:
    """Describe each data set's result. A sole one needs no title."""
    if len(found) == 1:
        return text(*found.values())
    return "; ".join(f"{text(each)} on {title}" for title, each in found.items())


def below(lower: Any, upper: Any) -> bool:
    """Say whether the 95% interval of one sample's mean lies wholly below another's."""
    return bool(mean_interval(np.asarray(lower))[2] < mean_interval(np.asarray(upper))[1])


def interval(row: pd.Series) -> str:
    return f"{row.lead:+z.3f} (95%: {row.lead_low:+z.3f} to {row.lead_high:+z.3f})"
