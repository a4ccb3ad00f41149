"""Item-Weighted PCA (Liu, Baek and Eliassi-Rad, 2023)."""
