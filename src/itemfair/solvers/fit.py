"""A fitted projection, with the certificate of its optimality."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from itemfair.arrays import Array
from itemfair.capacity import MAX_RANK
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.storage import PathLike, load_arrays, save_arrays

SDP_SOLVERS = ("scs", "mosek", "clarabel")
_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Fit:
    """Orthonormal components, best first, and one certificate row for each rank that they solve.

    The certificate's columns are `rank`; `objective`, tr(CP) computed from the components;
    `dual_bound`, which no feasible P can exceed; `eigengap`, from eigenvalue `rank` to the next;
    and `unique`, false where that gap is zero up to round-off. A solver may add more.
    """

    components: Array
    certificate: pd.DataFrame

    @property
    def ranks(self) -> Array:
        return self.certificate["rank"].to_numpy()

    def labelled(self, **labels: Any) -> Self:
        return replace(self, certificate=self.certificate.assign(**labels))

    def has(self, **labels: Any) -> bool:
        return all(self.certificate[name].iloc[0] == value for name, value in labels.items())

    def save(self, path: PathLike) -> None:
        save_arrays(path, {"components": self.components}, self.certificate.to_dict("list"))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        arrays, certificate = load_arrays(path)
        return cls(arrays["components"], pd.DataFrame(certificate))


def certify(
    components: Array, ranks: Any, eigenvalues: Array, objective: Any, dual_bound: Any, **more: Any
) -> Fit:
    """Attach the certificate, and warn of ties. `eigenvalues` descend past the last rank."""
    ranks = np.atleast_1d(ranks)
    gaps = -np.diff(eigenvalues, append=-np.inf)[ranks - 1]
    unique = gaps > _TIE * np.abs(eigenvalues).max()
    if not unique.all():
        warnings.warn(
            f"Eigenvalues tie at rank {ranks[~unique][0]}"
            + (f" and {(~unique).sum() - 1} more" if (~unique).sum() > 1 else "")
            + ": the result is optimal, but other subspaces are too. Another rank may avoid this.",
            ItemfairWarning,
            stacklevel=3,
        )
    columns = {"rank": ranks, "objective": objective, "dual_bound": dual_bound, "eigengap": gaps}
    peaks = components[np.arange(len(components)), np.abs(components).argmax(axis=1)]
    return Fit(
        components * np.sign(peaks)[:, None], pd.DataFrame({**columns, "unique": unique, **more})
    )


def check_rank(rank: Any, items: int) -> None:
    if isinstance(rank, bool) or not isinstance(rank, int | np.integer) or rank < 1:
        raise ItemfairError(f"The rank must be a whole number of at least 1, not {rank!r}.")
    if rank > min(items, MAX_RANK):
        limit = f"the data's {items:,} items" if rank > items else f"the limit of {MAX_RANK:,}"
        raise ItemfairError(f"Rank {rank:,} is above {limit}. Choose a lower rank.")
