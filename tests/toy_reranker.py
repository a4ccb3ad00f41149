"""A user's own re-ranker, whole."""

from itemfair import RerankMethod


class PopularityTax(RerankMethod):
    title = "Toy tax"
    knob, values = "tax", (0.1, 0.3, 1, 3)

    def choose(self, problem, value):
        popularity = problem.popularity[problem.candidates.columns] / problem.popularity.max()
        return problem.best(problem.scores / problem.scores.max() - value * popularity)
