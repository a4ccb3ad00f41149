"""A re-ranker that is fitted on a batch of any model's candidates, and then serves single users."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from itemfair.arrays import Sparse
from itemfair.capacity import require_memory
from itemfair.data.catalogue import Catalogue
from itemfair.data.ids import examples, extended, positions
from itemfair.data.lists import Lists
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.evaluation.matching import Split
from itemfair.methods.listing import as_table
from itemfair.methods.migrations import Values
from itemfair.methods.saving import Saveable
from itemfair.reading.catalogue import match_catalogue
from itemfair.reading.groups import read_memberships
from itemfair.reading.interactions import read_pairs
from itemfair.reading.lists import read_lists
from itemfair.reranking.budget import Validation
from itemfair.reranking.constraints import standing
from itemfair.reranking.costs import costs
from itemfair.reranking.inputs import matched_problem, relevant_to
from itemfair.reranking.objectives.base import Solved
from itemfair.reranking.options import RerankOptions
from itemfair.reranking.problem import Problem
from itemfair.reranking.serving.policy import Policy
from itemfair.reranking.serving.requests import Requests
from itemfair.storage import PathLike, replacing
from itemfair.tables import table_bytes

_FEW_USERS = 10
_LOOSE_GAP = 0.01
_STORED_POLICY = "tariff_"  # its name in a saved file


@dataclass(eq=False, repr=False)
class Reranker(RerankOptions, Saveable):
    """Learn a boost and a price for each item, by which any user's candidates can be re-ranked.

    It takes the options of `rerank`, which explains them. It holds no user's data. With `limits`,
    it counts the places that it serves, and saves those counts too.

    Attributes:
        chosen_: the objective, strength and so on that were used. As settings, they repeat the fit.
        gap_: the certified gap to the optimum, over the plain lists' total score.
        costs_: the share of score, and of validation NDCG, that each rule and the objective cost.
        limits_: each limit, beside the places that the fitted lists gave.
        unknown_ids_: the excluded or capped ids that match no item.
        short_lists_: how many of those lists have fewer than n items.
        validation_loss_, validation_error_: what the objective lost there, and its standard error.
        reason_: why a budget left the lists plain, if it did.
    """

    key = "reranker"

    def fit(
        self, candidates: Any, y: None = None, *, train: Any = None, validation: Any = None
    ) -> Self:
        """Solve the lists of a batch of users together. The arguments are those of `rerank`."""
        self.fit_transform(candidates, train=train, validation=validation)
        return self

    def fit_transform(
        self, candidates: Any, y: None = None, *, train: Any = None, validation: Any = None
    ) -> pd.DataFrame:
        """Fit, and return the batch's own lists, in which every rule holds exactly."""
        lists, problem = self.batch(candidates, train, validation)
        self.policy_.warm_up(problem)
        return lists

    def batch(self, candidates: Any, train: Any, validation: Any) -> tuple[pd.DataFrame, Problem]:
        """Fit as far as the batch's own lists need. Return them, and the problem."""
        self.aim()
        if self.max_loss is not None and (train is None or validation is None):
            raise ItemfairError("A budget needs max_loss, train and validation. Give all three.")
        if validation is not None and train is None:
            raise ItemfairError("Validation data goes with the training data. Give `train` too.")
        given = read_lists(candidates)
        lists, catalogue, data = self._matched(given, train, validation)
        problem = matched_problem(lists, catalogue, self.n, data, self.keep_seen)
        relevant = relevant_to(problem, data) if data and validation is not None else None
        if relevant is not None and not Validation(problem, relevant).users_with_a_hit:
            raise ItemfairError(
                "The plain lists hold no validation item, so no loss can be measured. Make the "
                "candidates with a model that was fitted on the training data alone."
            )
        solved = self.solve(problem, relevant)
        offers = problem.candidates
        self.matched_by(catalogue)
        self.positional_ = given.positional and not offers.positional  # `train` gave them ids
        return as_table(offers.users, offers.items, solved.lists, solved.scores), problem

    def solve(self, problem: Problem, relevant: Sparse | None = None) -> Solved:
        """Fit on a problem, and on any held-out choices of its users."""
        objective, strength = self.aim()
        allowed = problem.without_excluded()
        validation = None if relevant is None else Validation(allowed, relevant)
        attempt = None
        if validation and self.max_loss is not None:
            attempt = validation.within(objective, self.max_loss)
            objective, strength = attempt.objective, attempt.strength
        elif validation:
            attempt = validation.attempt(objective, strength)
        solved = objective.solve(allowed, strength)

        self.costs_ = costs(problem, objective, strength, solved, validation, allowed)
        self.policy_, self.gap_ = Policy.of(problem, solved), solved.gap
        self.limits_ = standing(problem, solved.lists)
        self.short_lists_ = int(np.count_nonzero((solved.lists >= 0).sum(axis=1) < self.n))
        self.chosen_ = {"objective": objective.key, "strength": strength} | objective.settings()
        self.validation_loss_ = attempt.loss if attempt else None
        self.validation_error_ = attempt.error if attempt else None
        self.reason_ = attempt.reason if attempt else ""
        self.positional_ = False
        self.__dict__.pop("_requests", None)
        for doubt in filter(None, [self.reason_, *(self._doubts(problem) if strength else ())]):
            warnings.warn(doubt, ItemfairWarning, stacklevel=4)
        return solved

    def validated_by(self, trial: Self) -> None:
        """Take over what a fit on part of the data measured on the rest."""
        self.validation_loss_, self.reason_ = trial.validation_loss_, trial.reason_
        self.validation_error_ = trial.validation_error_
        self.costs_["ndcg"] = trial.costs_.ndcg

    def matched_by(self, catalogue: Catalogue) -> None:
        """Keep the tables that were read, and say which ids of the rules match nothing."""
        self.contents_, self.unknown_ids_ = catalogue.given, catalogue.unknown.tolist()
        for note in catalogue.notes():
            warnings.warn(note, ItemfairWarning, stacklevel=4)

    def transform(
        self, candidates: Any, history: Any = None, *, exclude: Any = None, groups: Any = None
    ) -> pd.DataFrame:
        """Return the lists of one user or several.

        With no `limits`, no list depends on another. With them, each list is counted, so that they
        hold over as many users as were fitted. Several threads may call this at once.

        Args:
            candidates: any form that `fit` takes, or one user's part of it. Arrays hold positions
                if the model was fitted on arrays, and otherwise ids.
            history: what the users have chosen: one user's items, or anything that `train` takes.
                It gives their weights, and their seen items. Without it, nobody is spared.
            exclude: further items that these lists may not hold, such as those just sold out.
            groups: the groups of items that had none at the fit, such as those that came later.
        """
        check_is_fitted(self, "policy_")
        policy, (offers, seen) = self.policy_, self._requests.read(candidates, history)
        excluded = None if exclude is None else self._requests.excluded(exclude, offers)
        parts = policy.groups_of(len(offers.items))
        if parts and groups is not None:
            parts = self._requests.groups(groups, offers, parts)
        found = policy.serve(offers, policy.scaling.n, seen, self.keep_seen, excluded, parts)
        return as_table(offers.users, offers.items, *found)

    def counts(self) -> pd.DataFrame:
        """Return each limit, with the `requests` so far, and the places `due` and `served`."""
        check_is_fitted(self, "policy_")
        table = self.limits_.reindex(columns=["of", "name", "rule", "limit"])
        if not self.policy_.pace:
            return table.assign(requests=0, due=0.0, served=0)
        _, places, due, requests = self.policy_.pace.copy().counts
        return table.assign(requests=requests[0], due=due.round(6), served=places.astype(int))

    def reset_counts(self, batch_size: int | None = None) -> Self:
        """Begin to count anew. `batch_size` is the number of users over whom each limit holds."""
        check_is_fitted(self, "policy_")
        if not (batch_size is None or (isinstance(batch_size, Integral) and int(batch_size) > 0)):
            raise ItemfairError(f"batch_size must be a whole number above 0, not {batch_size!r}.")
        if pace := self.policy_.pace:
            pace.users = pace.users if batch_size is None else int(batch_size)
            pace.reset()
        return self

    def table(self) -> pd.DataFrame:
        """Return each item's boost and price, and the constants by which `transform` serves."""
        check_is_fitted(self)
        return self.policy_.table(self.keep_seen)

    def write_table(self, path: PathLike) -> None:
        """Write `table()` as CSV, with its numbers in full."""
        with replacing(path) as scratch:
            scratch.write_bytes(table_bytes(self.table(), str(path), exact=True))

    def _matched(
        self, lists: Lists, train: Any, validation: Any
    ) -> tuple[Lists, Catalogue, Split | None]:
        """Read the data, give arrays its ids, and match the groups and the rules to the items."""
        count, data = len(lists.items), None
        require_memory(200 * count, f"Pricing {count:,} items", "Number them from 0, with no gaps.")
        if train is not None:
            known = read_pairs(train)
            data = Split.of(known, known if validation is None else read_pairs(validation))
            if validation is not None:
                data.place(lists, self.n)  # which stops if they cannot be judged
            lists = data.locate(lists)[0]
        items = extended(lists.items, data.given.items) if data else lists.items
        if lists.positional and self.groups is not None:
            _check_positions(lists, read_memberships(self.groups).index.unique())
        return lists, match_catalogue(items, **self.catalogue_keywords()), data

    @cached_property
    def _requests(self) -> Requests:
        return Requests(self.policy_.items, self.positional_)

    def _doubts(self, problem: Problem) -> list[str]:
        users = len(problem.candidates.users)
        depth = len(problem.candidates.columns) / users
        doubts = {
            f"There are too few users to balance: {users}. Lists are made more even across users. "
            "To serve them one at a time, fit an itemfair.Reranker on a batch of many, and call "
            "its transform.": users < _FEW_USERS,
            f"Users have {depth:,.4g} candidates on average, which is too few to make lists of "
            f"{self.n:,} much more even. Give ten times as many, or more.": depth < 2 * self.n,
            f"The lists are certified only to {self.gap_:.2%} of the plain lists' total score, "
            "because the objective dwarfs the scores. Lower the strength.": self.gap_ > _LOOSE_GAP
            and self.chosen_["objective"] == "kl",
        }
        return [doubt for doubt, holds in doubts.items() if holds]

    def _stored_params(self) -> Values:
        return super()._stored_params() | getattr(self, "contents_", {})

    def _stored_state(self) -> Values:
        if state := super()._stored_state():
            state[_STORED_POLICY] = state.pop("policy_").stored()
        return state

    def _restore(self, state: Values) -> None:
        policy = Policy.restored(state.pop(_STORED_POLICY))
        super()._restore(state | {"policy_": policy})

    def _check_state(self) -> None:
        self.policy_.check()


def _check_positions(arrays: Lists, grouped: pd.Index) -> None:
    """Stop if the groups seem to go by id, where the candidates hold positions."""
    offered = arrays.items[np.bincount(arrays.columns, minlength=len(arrays.items)) > 0]
    numbered = (positions(grouped, pd.RangeIndex(len(grouped))) >= 0).all()
    if not numbered and (missing := positions(offered, grouped) < 0).any():
        raise ItemfairError(
            "Arrays hold the items' positions, but the groups lack some, such as "
            f"{examples(offered[missing])}. If the groups go by id, pass `train`, which says "
            "what the positions stand for. Otherwise list each, with None for no group."
        )
