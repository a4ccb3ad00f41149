"""The base class. A subclass is a method's one description, which everything else reads."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from itemfair.arrays import (
    Array,
    Sparse,
    as_sparse,
    entry_rows,
    has_history,
    keep_entries,
    popularity,
    positive,
)
from itemfair.data.ids import comparable, positions
from itemfair.data.interactions import Interactions
from itemfair.data.splits import hold_out_per_user
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.limits import check_list_length
from itemfair.methods import registry, saving
from itemfair.methods.arguments import Setting
from itemfair.metrics.ranking import ndcg
from itemfair.reading.frames import from_frame, from_wide_frame, is_long, to_pandas
from itemfair.solvers.top_n import Scorer, same_for_all, top_n
from itemfair.storage import PathLike


class Recommender(BaseEstimator):
    """The base of the estimators. A subclass defines `_fit`, and `_scorer` or `_scorer_for`.

    They take a dense or sparse users × items matrix, whose ids are its positions; a DataFrame of
    that shape, whose ids are its index and columns; a DataFrame with one row for each interaction;
    or `Interactions`. A Polars or Arrow table serves as a DataFrame.

    Class attributes:
        key: its name in configs, tables and saved models. Yours is set to `module.Class`; a method
            of ours states its own.
        title: its name in figures and pages; by default the class's.
        look: its colour and marker; by default a pair that no other method has.
        grid: the settings that the comparison and audits try, by their names in tables.
        learns_values: whether they give it the values, rather than binary data.
        threaded: whether its scorers may be called from several threads at once.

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
    threaded: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not cls.__module__.startswith("itemfair."):
            cls.key = f"{cls.__module__}.{cls.__name__}"
        if "key" in vars(cls):  # our shared bases have none
            registry.KNOWN[cls.key] = cls
        cls.title, cls.look = vars(cls).get("title", cls.__name__), vars(cls).get("look")

    def _fit(self, data: Interactions) -> None:
        """Learn from the data. Attributes whose names end in "_" are saved with the model."""
        raise NotImplementedError

    def _scorer(self, rows: Array) -> Scorer:
        """Return a function from a slice of these fitted users to their scores for all items."""
        return self._scorer_for(self.interactions_.matrix[rows])

    def _scorer_for(self, X: Sparse) -> Scorer:
        """Return the same for any users, given their interactions."""
        raise ItemfairError(
            f"{type(self).__name__} serves only the users that it was fitted on. Fit it with the "
            "new users, and give `score` a table with one row for each held-out interaction."
        )

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        """Give the reason to leave the method out of a comparison on data of this size, if any."""
        return None

    @classmethod
    def for_comparison(cls, config: Mapping[str, Any]) -> Self:
        """Return the estimator whose grid the comparison and audits sweep, given their config."""
        return cls()

    @classmethod
    def arguments(cls, setting: Mapping[str, Any]) -> dict[str, Any]:
        """Rename the keys of a setting from their names in `grid` to those in the constructor."""
        return {cls.grid[name].argument or name: value for name, value in setting.items()}

    def sweep(self, data: Interactions, settings: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield a fitted copy for each set of arguments. Override this to share work among them."""
        return (clone(self).set_params(**each).fit(data) for each in settings)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: None = None) -> Self:
        """Learn from a copy of the data. If that fails, the model stays as it was."""
        model = copy(self)
        data = model._interactions(deepcopy(X) if isinstance(X, Interactions) else X, fitting=True)
        model._fit(data)
        model._remember(data)
        self.__dict__ = model.__dict__
        return self

    def recommend(
        self,
        users: Any = None,
        n: int = 10,
        *,
        X: Any = None,
        items: Any = None,
        keep_seen: bool = False,
        unknown: str = "error",
    ) -> pd.DataFrame:
        """Return each user's n best items, as the columns user, item, score and rank.

        A tie goes to the earlier item in `item_ids_`. A user with no history gets the most popular
        items, scored by their share of the users.

        Args:
            users: one id or several; by default all who were fitted.
            X: in place of `users`, the interactions of any users, new ones too.
            items: the ids of the items to choose from. Those that were not fitted are ignored.
            keep_seen: whether a list may hold the user's own items.
            unknown: for one of `users` who was not fitted: "error", "popular" or "skip".
        """
        check_is_fitted(self)
        check_list_length(n)
        if unknown not in ("error", "popular", "skip"):
            raise ItemfairError(f"unknown must be 'error', 'popular' or 'skip', not {unknown!r}.")
        offered = None if items is None else self._offered(items)
        if X is None:
            ids, rows = self._rows(self.user_ids_ if users is None else users, unknown)
            lists, scores = self.top_n(rows, n, offered, keep_seen)
        elif users is None:
            new = self._by_id(X)
            ids, (lists, scores) = new.users, self._top_n_for(new.matrix, n, offered, keep_seen)
        else:
            raise ItemfairError("Give either fitted users or new users' interactions X, not both.")
        return self._table(ids, lists, scores)

    def score(self, X: Any, y: None = None) -> float:
        """Return the mean NDCG@20 on held-out data, as `GridSearchCV` needs. That splits X's rows.

        Where a row is an interaction, it is a hit to be had for a fitted user. Where a row is a
        user, the user counts as new: a fifth of their items is hidden, and sought from the rest.
        Items that were not fitted are ignored.
        """
        check_is_fitted(self)
        data = self._by_id(X)
        if isinstance(X, Interactions) or is_long(X):
            rows = positions(data.users, self.user_ids_)
            if np.mean(rows < 0) > 0.5:
                warnings.warn(
                    "Most of these users were not fitted, so the score is mostly that of the most "
                    "popular items. Shuffle the rows to split them, as KFold(shuffle=True) does.",
                    ItemfairWarning,
                    stacklevel=2,
                )
            lists, held = self.top_n(rows, 20)[0], data.matrix
        else:
            shown, held = hold_out_per_user(data.matrix, 0.2, np.random.default_rng(0))
            lists = self._top_n_for(shown, 20)[0]
        if not (held.data > 0).any():
            warnings.warn(
                "There is no held-out item to find, so the score is NaN. Give positive values, "
                "and where rows are users, some with at least five items.",
                ItemfairWarning,
                stacklevel=2,
            )
            return np.nan
        return float(ndcg(lists, positive(held)).mean())

    def top_n(
        self, rows: Array, n: int, offered: Array | None = None, keep_seen: bool = False
    ) -> tuple[Array, Array]:
        """Return lists and scores as users × n arrays.

        Users and items are positions, and `offered` is a mask. −1 is an unknown user, and pads.
        """
        history = self.interactions_.matrix[rows]
        history = keep_entries(history, rows[entry_rows(history)] >= 0)
        return self._rank(lambda some: self._scorer(rows[some]), history, n, offered, keep_seen)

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
        if isinstance(X, str | os.PathLike):
            raise ItemfairError(f"A model takes data, not a path. Pass read_interactions('{X}').")
        X = to_pandas(X)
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
        columns = positions(data.items, self.item_ids_)
        known = np.flatnonzero(columns >= 0)
        if len(known) == 0:
            raise self._no_such_items(data.items)
        part = data.matrix[:, known]
        shape = len(data.users), len(self.item_ids_)
        matrix = sparse.csr_array((part.data, columns[known][part.indices], part.indptr), shape)
        return Interactions(as_sparse(matrix), data.users, self.item_ids_)

    def _by_id(self, X: Any) -> Interactions:
        """Read input after fitting, matching even the columns that scikit-learn would insist on."""
        X = to_pandas(X)
        if isinstance(X, pd.DataFrame) and not is_long(X) and hasattr(self, "feature_names_in_"):
            X = from_wide_frame(X)
        return self._interactions(X, fitting=False)

    def _rows(self, users: Any, unknown: str) -> tuple[pd.Index, Array]:
        ids = _ids(users, "users")
        rows = positions(ids, self.user_ids_)
        if unknown == "error" and (rows < 0).any():
            raise ItemfairError(
                f"User {ids[rows < 0].tolist()[0]!r} was not in the training data, whose ids look "
                f"like {self.user_ids_[:1].tolist()[0]!r}. Pass new users' interactions to "
                "recommend(X=...), or choose unknown='popular' or 'skip'."
            )
        return (ids[rows >= 0], rows[rows >= 0]) if unknown == "skip" else (ids, rows)

    def _offered(self, items: Any) -> Array:
        ids = _ids(items, "items")
        fitted, wanted = comparable(self.item_ids_, ids)
        offered = fitted.isin(wanted)
        if len(ids) and not offered.any():
            raise self._no_such_items(ids)
        return offered

    def _no_such_items(self, ids: pd.Index) -> ItemfairError:
        return ItemfairError(
            f"None of these items was in the training data: their ids look like "
            f"{ids[:1].tolist()[0]!r}, and the model's like {self.item_ids_[:1].tolist()[0]!r}."
        )

    def _top_n_for(
        self, X: Sparse, n: int, offered: Array | None = None, keep_seen: bool = False
    ) -> tuple[Array, Array]:
        return self._rank(lambda some: self._scorer_for(X[some]), X, n, offered, keep_seen)

    def _rank(
        self,
        scorer_of: Callable[[Array], Scorer],
        history: Sparse,
        n: int,
        offered: Array | None,
        keep_seen: bool,
    ) -> tuple[Array, Array]:
        """Make every list: by the method for users with a history, and by popularity otherwise."""
        seen = sparse.csr_array(history.shape) if keep_seen else history
        lists = np.empty((seen.shape[0], min(n, seen.shape[1])), np.int64)
        scores = np.empty(lists.shape)
        active = has_history(history)
        for chosen, source in (active, scorer_of), (~active, self._popular):
            if len(some := np.flatnonzero(chosen)):
                found = top_n(source(some), seen[some], n, offered, self.threaded)
                lists[some], scores[some] = found
        return lists, scores

    def _popular(self, users: Array) -> Scorer:
        return same_for_all(popularity(self.interactions_.matrix) / len(self.user_ids_))

    def _table(self, users: pd.Index, lists: Array, scores: Array) -> pd.DataFrame:
        if (blind := (lists[:, 0] >= 0) & (scores[:, 0] == 0)).any():
            warnings.warn(
                f"The lists of {blind.sum():,} users, such as {users[blind].tolist()[0]!r}, are "
                "arbitrary: the model has no score for any item that it may offer them. Either "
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
            },
            copy=False,
        )


def _ids(given: Any, name: str) -> pd.Index:
    if isinstance(given, Interactions) or len(getattr(given, "shape", ())) > 1:
        raise ItemfairError(f"`{name}` takes ids. For new users, use recommend(X=...).")
    ids = pd.Index(given if pd.api.types.is_list_like(given) else [given])
    if ids.dtype.kind == "b":
        raise ItemfairError(f"`{name}` takes ids, not a mask. Select the ids with it first.")
    return ids
