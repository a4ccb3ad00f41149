"""KL-Mat's aim, put on the lists themselves. This is our extension."""

from dataclasses import dataclass

from itemfair.arrays import Array
from itemfair.reranking.balancing import Penalty, balance
from itemfair.reranking.base import Problem, RerankMethod


@dataclass(frozen=True)
class KL(RerankMethod):
    key, title = "balanced", "KL penalty (ours)"

    scale: str = "user"
    power: int = 1

    def choose(self, problem: Problem, value: float) -> Array:
        return balance(problem.candidates, problem.n, Penalty(value, self.scale, self.power)).lists
