"""What was measured for a claim, and the one rule that turns that into a verdict.

A claim is tested under each choice that the paper leaves open, such as which ranks one reads. It
holds if it passes under all, fails if under none, and otherwise holds partly.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

_FEW_OPTIONS = 6


def under(choices: str | list[str], passes: Mapping[Any, Any] | pd.Series) -> pd.Series:
    """Name some choices, and say for each combination of their options whether a test passes."""
    return pd.Series(passes, dtype=bool).rename_axis(choices)


@dataclass(frozen=True, eq=False)
class Finding:
    """A measurement in the paper's own experiment, and one in its control.

    `seen` and `controlled` are each one truth value, or several from `under`. The finding is
    `undecided` if the tests that fail do so only because their intervals are too wide.
    """

    measured: str
    seen: Any
    control: str = ""
    controlled: Any = None
    undecided: bool = False

    @property
    def verdict(self) -> str:
        answer = _answer(self.seen, "not reproduced", "partly", "reproduced")
        return "inconclusive" if self.undecided and answer != "reproduced" else answer

    @property
    def survives(self) -> str:
        return "" if self.controlled is None else _answer(self.controlled, "no", "partly", "yes")

    def columns(self) -> dict[str, str]:
        return {
            "measured": self.measured,
            "verdict": self.verdict,
            "seen_share": _share(self.seen),
            "seen_decided_by": _decided_by(self.seen),
            "control": self.control,
            "survives": self.survives,
            "share": _share(self.controlled),
            "decided_by": _decided_by(self.controlled),
        }


def runs(holds: pd.Series) -> str:
    """Describe where a condition holds along its index, such as "1, 298 to 307"."""
    stretches = holds.index.to_series()[holds].groupby((~holds).cumsum()[holds])
    spans = (f"{s.iloc[0]:g}" + f" to {s.iloc[-1]:g}" * (len(s) > 1) for _, s in stretches)
    return ", ".join(spans) or "none"


def _answer(passes: Any, none: str, some: str, every: str) -> str:
    passes = pd.Series(passes, dtype=bool)
    return every if passes.all() else some if passes.any() else none


def _share(passes: Any) -> str:
    several = isinstance(passes, pd.Series) and len(passes) > 1
    return f"{passes.sum()} of {len(passes)}" if several else ""


def _decided_by(passes: Any) -> str:
    """Name the choice that most often turns the result while the others are held."""
    if not isinstance(passes, pd.Series) or passes.nunique() < 2:
        return ""
    names, turns = list(passes.index.names), {}
    for name in names:
        others = [other for other in names if other != name]
        turns[name] = (passes.groupby(others).nunique() > 1).mean() if others else 1
    deciding = (name for name in names if turns[name] == max(turns.values()))
    return " and ".join(f"{name} ({_options(passes, name)})" for name in deciding)


def _options(passes: pd.Series, choice: str) -> str:
    by_option = passes.groupby(choice, sort=False)
    if len(by_option) > _FEW_OPTIONS:
        return f"fails at {runs(~by_option.all().sort_index())}"
    return "; ".join(
        f"{option}: {_share(each) or ('holds' if each.all() else 'fails')}"
        for option, each in by_option
    )
