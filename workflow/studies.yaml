# The folders beside this file that hold a study, in the article's order.
[pca, pca2025, klmat, other_data, exposure_kl, comparison, benchmark, sources, audit]
