"""The methods of the top-N comparison. To add one, write its function and enter it in CONTENDERS.

A contender takes the training values, the settings to try, the comparison's config and a generator,
and yields a scorer for each setting in turn. The PCAs and baselines see the data as binary.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from typing import Any, TypeAlias

import numpy as np

from itemfair.arrays import Sparse, with_values
from itemfair.solvers import scorers
from itemfair.solvers.factorization import Training, fit_cosine, has_outlier
from itemfair.solvers.objective import objective
from itemfair.solvers.pca import fit_pca
from itemfair.solvers.top_n import Scorer

Setting: TypeAlias = dict[str, Any]
Rng: TypeAlias = np.random.Generator


@dataclass(frozen=True)
class Contender:
    scorers: Callable[[Sparse, Sequence[Setting], Setting, Rng], Iterator[Scorer]]
    sweeps: tuple[str, ...] = ()
    too_large: Callable[[int, int], bool] = lambda users, items: False

    def settings(self, grid: dict[str, list[Any]]) -> list[Setting]:
        values = product(*(grid[name] for name in self.sweeps))
        return [dict(zip(self.sweeps, each, strict=True)) for each in values]


def _popular(X: Sparse, settings: Sequence[Setting], config: Setting, rng: Rng) -> Iterator[Scorer]:
    yield scorers.most_popular(X)


def _random(X: Sparse, settings: Sequence[Setting], config: Setting, rng: Rng) -> Iterator[Scorer]:
    yield scorers.random(X, rng)


def _ease(X: Sparse, settings: Sequence[Setting], config: Setting, rng: Rng) -> Iterator[Scorer]:
    return (scorers.ease(X.sign(), setting["ridge"]) for setting in settings)


def _pca(
    method: str, X: Sparse, settings: Sequence[Setting], config: Setting, rng: Rng
) -> Iterator[Scorer]:
    binary = X.sign()
    for gamma, same_gamma in groupby(settings, lambda setting: setting.get("gamma", 0.0)):
        ranks = [setting["rank"] for setting in same_gamma]
        components = fit_pca(objective(binary, method, gamma), ranks).components
        yield from (scorers.projection(binary, components[:rank]) for rank in ranks)


def _cosine(X: Sparse, settings: Sequence[Setting], config: Setting, rng: Rng) -> Iterator[Scorer]:
    from itemfair.solvers.rank_lasso import fit_alpha  # scikit-learn is slow to import

    ratings = with_values(X, np.log1p(X.data)) if has_outlier(X) else X
    training = Training(**config["training"], seed=int(rng.integers(2**63)))
    penalised = any("beta" in setting for setting in settings)
    alpha = fit_alpha(fit_cosine(ratings, training), ratings).alpha if penalised else None
    for setting in settings:
        yield fit_cosine(ratings, training, alpha=alpha, **setting).unit().scores


CONTENDERS = {
    "most_popular": Contender(_popular),
    "random": Contender(_random),
    "ease": Contender(_ease, ("ridge",), lambda users, items: min(users, items) > 8000),
    "vanilla": Contender(partial(_pca, "vanilla"), ("rank",)),
    "column_normalized": Contender(partial(_pca, "column_normalized"), ("rank",)),
    "item_weighted": Contender(partial(_pca, "item_weighted"), ("gamma", "rank")),
    "vanilla_mf": Contender(_cosine),
    "klmat": Contender(_cosine, ("beta",)),
    "exposure_kl": Contender(_cosine, ("strength",), lambda users, items: users * items > 10**8),
}
