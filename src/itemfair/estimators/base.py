"""What all five estimators share: input with ids, recommendation, and saving."""

import zipfile
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

import itemfair
from itemfair.arrays import Sparse, as_sparse
from itemfair.data.frames import from_frame, is_long
from itemfair.data.interactions import Interactions
from itemfair.errors import ItemfairError
from itemfair.models.lists import Scorer, top_n
from itemfair.storage import PathLike, load_arrays, save_arrays

FORMAT_VERSION = 1
_SAVEABLE = ("VanillaPCA", "ColumnNormalizedPCA", "ItemWeightedPCA", "KLMat", "ExposureKL")


class Recommender(BaseEstimator):
    """The base of the estimators.

    They take a dense or sparse users × items matrix, whose ids are its positions; a DataFrame of
    that shape, whose ids are its index and columns; a DataFrame with one row for each interaction;
    or `Interactions`.

    Attributes:
        user_ids_: the id of each user that was fitted.
        item_ids_: the id of each item, in the order of the model's columns.
        interactions_: the training data, kept so that `recommend` can leave out what was seen.
    """

    _fitted: ClassVar[tuple[str, ...]]  # the attributes that `_fit` sets and `save` stores

    def _fit(self, data: Interactions) -> None:
        raise NotImplementedError

    def _scorer(self, rows: Any) -> Scorer:
        """Return a scorer for some of the fitted users, given by position."""
        raise NotImplementedError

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
        ids = pd.Index(users if pd.api.types.is_list_like(users) else [users])
        rows = self.user_ids_.get_indexer(ids)
        if (rows < 0).any():
            raise ItemfairError(
                f"User {ids[rows < 0].tolist()[0]!r} was not in the training data, whose ids look "
                f"like {self.user_ids_[:1].tolist()[0]!r}. A PCA can serve new users: pass their "
                "interactions to recommend(X=...)."
            )
        return self._lists(self._scorer(rows), self.interactions_.matrix[rows], ids, n)

    def save(self, path: PathLike) -> None:
        """Write the model and its training data as one .npz file, with no pickle in it."""
        check_is_fitted(self)
        arrays, data = self.interactions_.to_arrays()
        state = {name: getattr(self, name) for name in self._fitted}
        arrays |= {name: v for name, v in state.items() if isinstance(v, np.ndarray)}
        meta = {
            "format": FORMAT_VERSION,
            "class": type(self).__name__,
            "params": {name: self._storable(v) for name, v in self.get_params().items()},
            "state": {name: v for name, v in state.items() if name not in arrays},
            "named_columns": hasattr(self, "feature_names_in_"),
            "data": data,
        }
        try:
            save_arrays(path, arrays, meta)
        except TypeError as error:
            raise ItemfairError(
                f"The model cannot be saved ({error}). Ids must be text or numbers, and "
                "random_state a number or None."
            ) from error

    @classmethod
    def load(cls, path: PathLike) -> Self:
        model = load(path)
        if not isinstance(model, cls):
            raise ItemfairError(
                f"{path} holds a {type(model).__name__}, not a {cls.__name__}. Use itemfair.load."
            )
        return model

    def _storable(self, value: Any) -> Any:
        """Return a parameter as JSON values. Weights by id go in the order of the items."""
        if isinstance(value, Mapping | pd.Series):
            value = np.array([value[item] for item in self.item_ids_])
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else value

    def _remember(self, data: Interactions) -> None:
        self.interactions_, self.user_ids_, self.item_ids_ = data, data.users, data.items
        self.n_features_in_ = len(data.items)

    def _interactions(self, X: Any, fitting: bool) -> Interactions:
        """Read any kind of input. After fitting, its items are put in the model's order."""
        data = from_frame(X) if is_long(X) else X
        if isinstance(data, Interactions):
            if fitting:
                self.__dict__.pop("feature_names_in_", None)
            return data if fitting else self._aligned(data)
        if isinstance(X, pd.DataFrame) and not fitting and self._matches_by_id():
            return self._aligned(_labelled(as_sparse(X), X.index, X.columns))
        checked = validate_data(self, X, reset=fitting, accept_sparse="csr", dtype=np.float64)
        matrix = as_sparse(checked).copy()
        if isinstance(X, pd.DataFrame):
            return _labelled(matrix, X.index, X.columns)
        return Interactions(matrix, *map(pd.RangeIndex, matrix.shape))

    def _matches_by_id(self) -> bool:
        """Say whether the items have ids that scikit-learn's check of column names would miss."""
        by_position = self.item_ids_.equals(pd.RangeIndex(self.n_features_in_))
        return not (by_position or hasattr(self, "feature_names_in_"))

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
        rows, places = np.nonzero(lists >= 0)
        return pd.DataFrame(
            {
                "user": users[rows],
                "item": self.item_ids_[lists[rows, places]],
                "score": scores[rows, places],
                "rank": places + 1,
            }
        )


def _labelled(matrix: Sparse, users: pd.Index, items: pd.Index) -> Interactions:
    for role, ids in ("user", users), ("item", items):
        if ids.has_duplicates:
            raise ItemfairError(
                f"The {role} {ids[ids.duplicated()][0]!r} labels more than one row or column of "
                "this users × items table. If each row is an interaction, use itemfair.from_frame."
            )
    return Interactions(matrix, users, items)


def load(path: PathLike) -> Recommender:
    """Open a model that `save` wrote."""
    try:
        arrays, meta = load_arrays(path)
        if meta["format"] > FORMAT_VERSION:
            raise ItemfairError(
                f"{path} has format {meta['format']}, and this itemfair reads up to "
                f"{FORMAT_VERSION}. Upgrade itemfair."
            )
        classes = {name: getattr(itemfair, name) for name in _SAVEABLE}
        model = classes[meta["class"]](**meta["params"])
        state = arrays | meta["state"]
        vars(model).update({name: state[name] for name in model._fitted})
        model._remember(Interactions.from_arrays(arrays, meta["data"]))
    except ItemfairError:
        raise
    except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise ItemfairError(
            f"{path} is not a whole itemfair model: it is another kind of file, or was cut short. "
            "Save the model again."
        ) from error
    if meta["named_columns"]:
        model.feature_names_in_ = model.item_ids_.to_numpy(object)
    return model
