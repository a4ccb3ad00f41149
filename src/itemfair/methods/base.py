"""The base class of the recommenders: from a subclass's scores to lists."""

import warnings
from collections.abc import Callable
from copy import copy, deepcopy
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from itemfair.arrays import (
    Array,
    Sparse,
    entry_rows,
    has_history,
    keep_entries,
    popularity,
    positive,
)
from itemfair.capacity import check_list_length
from itemfair.data.ids import positions
from itemfair.data.interactions import Interactions
from itemfair.data.splits import hold_out_per_user
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.methods import inputs
from itemfair.methods.description import Described
from itemfair.methods.listing import as_table, popular_first, warn_of_blind
from itemfair.methods.migrations import Values
from itemfair.metrics.ranking import ndcg
from itemfair.solvers.top_n import Scorer, same_for_all, top_n

_FROM_THE_DATA = "user_ids_", "item_ids_", "n_features_in_", "feature_names_in_"


class Recommender(Described):
    """The base of the estimators. A subclass defines `_fit`, and `_scorer` or `_scorer_for`.

    They take a dense or sparse users × items matrix, whose ids are its positions; a DataFrame of
    that shape, whose ids are its index and columns; a DataFrame with one row for each interaction;
    or `Interactions`. A Polars or Arrow table serves as a DataFrame.

    Class attributes, all optional:
        title: its name in figures and pages; by default the class's.
        look: its colour and marker; by default a pair that no other method has.
        grid: the settings that the comparison and audits try, by their names in tables.
        learns_values: whether they give it the values, rather than binary data.
        needs: the packages that fitting imports. Without one, they leave the method out.
        threaded: whether its scorers may be called from several threads at once.

    Attributes:
        user_ids_: the id of each user that was fitted.
        item_ids_: the id of each item, in the order of the model's columns.
        interactions_: the training data, kept so that `recommend` can leave out what was seen.
    """

    threaded: ClassVar[bool] = False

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
            "new users, and give `score` a table of held-out interactions, split with shuffling."
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: None = None) -> Self:
        """Learn from a copy of the data. If that fails, the model stays as it was."""
        model = copy(self)
        data = inputs.to_fit(model, deepcopy(X) if isinstance(X, Interactions) else X)
        model.__dict__.pop("ties_by_id_", None)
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

        A tie goes to the earlier item in `item_ids_`, or to the more popular where no item scores
        above 0. A user with no history gets the most popular items, scored by their share of users.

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
        offered = None if items is None else inputs.mark_items(items, self.item_ids_)
        if X is None:
            fitted = self.user_ids_
            ids, rows = inputs.find_users(fitted if users is None else users, fitted, unknown)
            lists, scores = self.top_n(rows, n, offered, keep_seen)
            history = self.interactions_.matrix
        elif users is None:
            new = inputs.by_id(self, X)
            ids, rows, history = new.users, np.arange(len(new.users)), new.matrix
            lists, scores = self._top_n_for(history, n, offered, keep_seen)
        else:
            raise ItemfairError("Give either fitted users or new users' interactions X, not both.")
        if len(blind := np.flatnonzero((lists[:, 0] >= 0) & (scores[:, 0] == 0) & (rows >= 0))):
            if self._breaks_ties() and type(self).top_n is Recommender.top_n:  # else it has its own
                own = history[rows[blind]]
                scorer = self._scorer(rows[blind]) if X is None else self._scorer_for(own)
                lists[blind], scores[blind] = self._popular_first(
                    scorer, own, n, offered, keep_seen
                )
            warn_of_blind(ids[blind], self._breaks_ties())
        return as_table(ids, self.item_ids_, lists, scores)

    def score(self, X: Any, y: None = None) -> float:
        """Return the mean NDCG@20 on held-out data, as `GridSearchCV` needs. That splits X's rows.

        Where a row is an interaction, it is a hit to be had for a fitted user. Where a row is a
        user, the user counts as new: a fifth of their items is hidden, and sought from the rest.
        So it is too if most users were not fitted. Items that were not fitted are ignored.
        """
        check_is_fitted(self)
        data = inputs.by_id(self, X)
        rows = positions(data.users, self.user_ids_)
        by_interaction = inputs.is_by_interaction(X)
        if by_interaction and np.mean(rows < 0) <= 0.5:
            lists, held = self.top_n(rows, 20)[0], data.matrix
        else:
            new = data.matrix[rows < 0] if by_interaction else data.matrix
            shown, held = hold_out_per_user(new, 0.2, np.random.default_rng(0))
            lists = self._top_n_for(shown, 20)[0]
            if by_interaction:
                warnings.warn(
                    "Most of these users were not fitted, so they are scored as new users. Shuffle "
                    "the rows to score fitted users, as KFold(shuffle=True) does.",
                    ItemfairWarning,
                    stacklevel=2,
                )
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

    def _remember(self, data: Interactions) -> None:
        self.interactions_, self.user_ids_, self.item_ids_ = data, data.users, data.items
        self.n_features_in_ = len(data.items)

    def _stored_state(self) -> Values:
        state = {k: v for k, v in super()._stored_state().items() if k not in _FROM_THE_DATA}
        return state and state | {"named_columns": hasattr(self, "feature_names_in_")}

    def _restore(self, state: Values) -> None:
        named = state.pop("named_columns")
        super()._restore(state)
        self._remember(self.interactions_)
        if named:
            self.feature_names_in_ = self.item_ids_.to_numpy(object)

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
        return same_for_all(self._popularity() / len(self.user_ids_))

    def _popularity(self) -> Array:
        return popularity(self.interactions_.matrix)

    def _breaks_ties(self) -> bool:
        """Say whether a list with no score above 0 goes by popularity."""
        return not hasattr(self, "ties_by_id_")

    def _popular_first(
        self, scorer: Scorer, history: Sparse, n: int, offered: Array | None, keep_seen: bool
    ) -> tuple[Array, Array]:
        seen = sparse.csr_array(history.shape) if keep_seen else history
        return popular_first(scorer, seen, n, offered, self._popularity())
