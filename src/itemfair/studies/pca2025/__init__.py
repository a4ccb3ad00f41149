"""Item-Weighted PCA as it was published (Liu, Baek and Eliassi-Rad, FAccT 2025)."""
