"""The objective gini with no weights on users, as the baselines have none."""

from dataclasses import dataclass

from itemfair.reranking.objectives.gini import Gini


@dataclass(frozen=True)
class GiniAlike(Gini):
    """What `rerank` does with objective="gini" and spare_light=False."""

    key, title, look = "gini_alike", "Gini, users alike (ours)", ("#332288", "<")

    spare_light: bool = False
