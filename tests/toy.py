"""A user's own method, whole."""

from typing import ClassVar

import numpy as np

from itemfair import Recommender, Setting


class Neighbours(Recommender):
    title = "Toy neighbours"
    grid: ClassVar = {"power": Setting([0.5, 1.0])}

    def __init__(self, power=1.0):
        self.power = power

    def _fit(self, data):
        shared = (data.matrix.T @ data.matrix).toarray()
        self.similarity_ = (shared / np.sqrt(1 + shared.diagonal())) ** self.power

    def _scorer(self, rows):
        return lambda block: self.interactions_.matrix[rows[block]] @ self.similarity_
