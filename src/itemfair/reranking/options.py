"""The options that `rerank`, `Reranker`, `Balanced` and the commands share."""

from dataclasses import KW_ONLY, dataclass, fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from itemfair.capacity import check_list_length
from itemfair.errors import ItemfairError
from itemfair.reranking.budget import check_budget
from itemfair.reranking.objectives.base import Objective
from itemfair.reranking.objectives.gini import Gini
from itemfair.reranking.objectives.kl import KL
from itemfair.reranking.objectives.takers import Takers

OBJECTIVES: dict[str, type[Objective]] = {each.key: each for each in (Takers, KL, Gini)}
CATALOGUE = "catalogue", "groups", "max_per_group", "limits", "exclude"  # these make a `Catalogue`


@dataclass(eq=False, repr=False)
class RerankOptions:
    """What to aim for, how hard, and within which rules. `rerank` explains each option."""

    n: int = 20
    strength: float | None = None
    _: KW_ONLY
    max_loss: float | None = None
    objective: str | None = None
    scale: str | None = None
    power: int = 1
    spare_light: bool | None = None
    catalogue: Any = None
    groups: Any = None
    across: str | None = None
    shares: Any = None
    max_per_group: int | None = None
    limits: Any = None
    exclude: Any = None
    keep_seen: bool = False

    def aim(self) -> tuple[Objective, float]:
        """Check the settings. Return the objective, and its strength unless there is a budget."""
        check_list_length(self.n)
        if self.max_loss is not None:
            check_budget(self.max_loss)
            if self.strength is not None or self.scale is not None or self.power != 1:
                raise ItemfairError(
                    "max_loss is a budget, which chooses the strength, the scale and the power. "
                    "Give either it or those."
                )
        kind = self._kind()
        if self.across not in (None, "items", "groups"):
            raise ItemfairError(f"across must be 'items' or 'groups', not {self.across!r}.")
        if self.across == "groups" and self.groups is None:
            raise ItemfairError("Balancing across groups needs each item's group. Give `groups`.")
        spared = self.spare_light is None or bool(self.spare_light)
        given: dict[str, Any] = {
            "scale": self.scale,
            "power": self.power,
            "shares": dict(self.shares) if isinstance(self.shares, pd.Series) else self.shares,
        }
        options = {name: value for name, value in given.items() if value is not None}
        objective = kind(spare_light=spared, across_groups=self.across != "items", **options)
        if (strength := self.strength) is None:
            ruled = any(x is not None for x in (self.max_per_group, self.limits, self.exclude))
            only_rules = ruled and self.objective is None and self.shares is None
            return objective, 0.0 if only_rules else objective.usual
        if not (isinstance(strength, Real) and 0 <= strength < np.inf):
            raise ItemfairError(
                f"strength must be a finite number of at least 0, not {strength!r}."
            )
        return objective, float(strength)

    def catalogue_keywords(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CATALOGUE}

    def _kind(self) -> type[Objective]:
        usual = "takers" if self.max_loss is not None and self.shares is None else "kl"
        name = usual if self.objective is None else self.objective
        if not (isinstance(name, str) and name in OBJECTIVES):
            raise ItemfairError(f"objective must be one of {', '.join(OBJECTIVES)}, not {name!r}.")
        if self.shares is not None and name != "kl":
            raise ItemfairError(
                f"`shares` is a target of the objective kl, and {name} has none. Leave out one of "
                "the two. To bound a group's share under any objective, use `limits`."
            )
        return OBJECTIVES[name]


NAMES = tuple(each.name for each in fields(RerankOptions))
