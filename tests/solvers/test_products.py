import numpy as np
from helpers import for_seeds, random_matrix

from itemfair.arrays import with_values
from itemfair.solvers.products import symmetric_product, times_wide


@for_seeds(10)
def test_products_match_dense_ones_across_bands_and_tiles(rng):
    left = random_matrix(rng, 30, int(rng.integers(1, 70)))
    left = left[:, rng.permutation(left.shape[1])]  # which leaves each row's entries unsorted
    right = with_values(left, rng.normal(size=left.nnz))
    half = left.toarray().T @ right.toarray() / 2
    np.testing.assert_allclose(symmetric_product(left, right), half + half.T, atol=1e-10)
    dense = rng.normal(size=(int(rng.integers(1, 400)), left.shape[1])).T
    np.testing.assert_allclose(times_wide(right, dense), right.toarray() @ dense, atol=1e-10)
