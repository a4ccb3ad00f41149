"""The base class. A subclass is a method's one description, which everything else reads."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from itemfair.arrays import Array, Sparse, as_sparse
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.interactions import Interactions
from itemfair.methods import registry, saving
from itemfair.reading.frames import from_frame, from_wide_frame, is_long
from itemfair.solvers.top_n import Scorer, top_n
from itemfair.storage import PathLike


@dataclass(frozen=True)
class Setting:
    """The values to try for one of a method's arguments.

    Attributes:
        argument: its name in the constructor, if that is not its name in tables and configs.
        symbol: how pages print it, if not by that name.
    """

    values: Sequence[Any]
    argument: str = ""
    symbol: str = ""


class Recommender(BaseEstimator):
    """The base of the estimators. A subclass defines `_fit` and `_scorer`.

    They take a dense or sparse users × items matrix, whose ids are its positions; a DataFrame of
    that shape, whose ids are its index and columns; a DataFrame with one row for each interaction;
    or `Interactions`.

    Class attributes:
        key: its name in configs and tables, which is set for you: `module.Class`, or for a method
            of ours its file's name.
        title: its name in figures and pages; by default the class's.
        look: its colour and marker; by default a pair that no other method has.
        grid: the settings that the comparison and audits try, by their names in tables.
        learns_values: whether they give it the values, rather than binary data.

    Attributes:
        user_ids_: the id of each user that was fitted.
        item_ids_: the id of each item, in the order of the model's columns.
        interactions_: the training data, kept so that `recommend` can leave out what was seen.
    """

    key: ClassVar[str]
    title: ClassVar[str]
    look: ClassVar[tuple[str, str] | None]
    grid: ClassVar[Mapping[str, Setting]] = {}
    learns_values: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        folder, _, file = cls.__module__.rpartition(".")
        cls.key = file if folder == __package__ else f"{cls.__module__}.{cls.__name__}"
        if folder != __package__ or "title" in vars(cls):  # our shared bases have no title
            registry.KNOWN[cls.key] = cls
        cls.title, cls.look = vars(cls).get("title", cls.__name__), vars(cls).get("look")

    def _fit(self, data: Interactions) -> None:
        """Learn from the data. Attributes whose names end in "_" are saved with the model."""
        raise NotImplementedError

    def _scorer(self, rows: Array) -> Scorer:
        """Return a function from a slice of these fitted users to their scores for all items."""
        raise NotImplementedError

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        """Give the reason to leave the method out of a comparison on data of this size, if any."""
        return None

    @classmethod
    def for_comparison(cls, config: Mapping[str, Any]) -> Self:
        """Return the estimator whose grid the comparison and audits sweep, given their config."""
        return cls()

    def sweep(self, data: Interactions, settings: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield a fitted copy for each set of arguments. Override this to share work among them."""
        return (clone(self).set_params(**each).fit(data) for each in settings)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: None = None) -> Self:
        data = self._interactions(X, fitting=True)
        self._fit(data)
        self._remember(data)
        return self

    def recommend(self, users: Any = None, n: int = 10) -> pd.DataFrame:
        """Return the n best unseen items of one user, a list of users, or all who were fitted.

        The columns are user, item, score and rank. A tie goes to the earlier item in `item_ids_`.
        """
        check_is_fitted(self)
        if users is None:
            users = self.user_ids_
        if isinstance(users, pd.DataFrame | Interactions) or sparse.issparse(users):
            raise ItemfairError("`users` takes ids. For a PCA's new users, use recommend(X=...).")
        ids = pd.Index(users if pd.api.types.is_list_like(users) else [users])
        rows = self.user_ids_.get_indexer(ids)
        if (rows < 0).any():
            raise ItemfairError(
                f"User {ids[rows < 0].tolist()[0]!r} was not in the training data, whose ids look "
                f"like {self.user_ids_[:1].tolist()[0]!r}. A PCA can serve new users: pass their "
                "interactions to recommend(X=...)."
            )
        return self._lists(self._scorer(rows), self.interactions_.matrix[rows], ids, n)

    def top_n(self, rows: Array, n: int) -> tuple[Array, Array]:
        """Return lists and scores as users × n arrays. Users and items are positions; −1 pads."""
        return top_n(self._scorer(rows), self.interactions_.matrix[rows], n)

    def save(self, path: PathLike) -> None:
        """Write the model and its training data as one .npz file, with no pickle in it."""
        check_is_fitted(self)
        saving.save(self, path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        model = saving.load(path)
        if not isinstance(model, cls):
            raise ItemfairError(
                f"{path} holds a {type(model).__name__}, not a {cls.__name__}. Use itemfair.load."
            )
        return model

    def _remember(self, data: Interactions) -> None:
        self.interactions_, self.user_ids_, self.item_ids_ = data, data.users, data.items
        self.n_features_in_ = len(data.items)

    def _interactions(self, X: Any, fitting: bool) -> Interactions:
        """Read any kind of input. After fitting, its items are put in the model's order."""
        if is_long(X):
            X = from_frame(X)
        elif isinstance(X, pd.DataFrame) and self._matches_by_id(X, fitting):
            X = from_wide_frame(X)
        if isinstance(X, Interactions):
            if fitting:
                self.__dict__.pop("feature_names_in_", None)
            return X if fitting else self._aligned(X)
        wide = from_wide_frame(X) if isinstance(X, pd.DataFrame) else None
        checked = validate_data(self, X, reset=fitting, accept_sparse="csr", dtype=np.float64)
        return wide or Interactions(as_sparse(checked).copy(), *map(pd.RangeIndex, checked.shape))

    def _matches_by_id(self, wide: pd.DataFrame, fitting: bool) -> bool:
        """Say whether to match a table's columns by id, rather than leave them to scikit-learn.

        scikit-learn insists on text labels that it saw in `fit`, and otherwise goes by position.
        """
        if fitting or hasattr(self, "feature_names_in_"):
            return False
        by_position = self.item_ids_.equals(pd.RangeIndex(self.n_features_in_))
        return not by_position or (
            wide.columns.dtype.kind in "iu"
            and not wide.columns.equals(pd.RangeIndex(wide.shape[1]))
        )

    def _aligned(self, data: Interactions) -> Interactions:
        """Leave out items that the model does not know: they bear on no score."""
        columns = self.item_ids_.get_indexer(data.items)
        known = np.flatnonzero(columns >= 0)
        if len(known) == 0:
            raise ItemfairError(
                f"None of these items was in the training data: their ids look like "
                f"{data.items[:1].tolist()[0]!r}, and the model's like "
                f"{self.item_ids_[:1].tolist()[0]!r}."
            )
        part = data.matrix[:, known]
        shape = len(data.users), len(self.item_ids_)
        matrix = sparse.csr_array((part.data, columns[known][part.indices], part.indptr), shape)
        return Interactions(as_sparse(matrix), data.users, self.item_ids_)

    def _lists(self, scorer: Scorer, seen: Sparse, users: pd.Index, n: int) -> pd.DataFrame:
        if not isinstance(n, int | np.integer) or n < 1:
            raise ItemfairError(f"n must be a whole number of at least 1, not {n!r}.")
        lists, scores = top_n(scorer, seen, n)
        sizes = np.sqrt(seen.power(2).sum(axis=1))
        blind = (lists[:, 0] >= 0) & ((sizes == 0) | (np.abs(scores[:, 0]) <= 1e-10 * sizes))
        if blind.any():
            warnings.warn(
                f"The lists of {blind.sum():,} users, such as {users[blind].tolist()[0]!r}, are "
                "arbitrary: the model has no score for any item that they have not seen. Either "
                "it knows none of their items, or its rank is so high that it only copies them.",
                ItemfairWarning,
                stacklevel=3,
            )
        rows, places = np.nonzero(lists >= 0)
        return pd.DataFrame(
            {
                "user": users[rows],
                "item": self.item_ids_[lists[rows, places]],
                "score": scores[rows, places],
                "rank": places + 1,
            }
        )


def check_numbers(model: BaseEstimator, **kinds: tuple[type, float]) -> None:
    """Refuse a parameter that is not a finite number of its kind, at least some value."""
    for name, (kind, least) in kinds.items():
        value = getattr(model, name)
        if not (isinstance(value, kind) and least <= value < np.inf):  # type: ignore[operator]
            number = "a whole number" if kind is Integral else "a finite number"
            bound = f" of at least {least}" * bool(np.isfinite(least))
            raise ItemfairError(f"{name} must be {number}{bound}, not {value!r}.")


def binary(X: Sparse) -> Sparse:
    """Return 1 where a value is above 0."""
    if not (X.data > 0).any():
        raise ItemfairError("Every value is 0 or less, so there is nothing to fit.")
    return as_sparse(X > 0)
