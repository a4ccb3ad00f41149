"""Fairness to items in recommenders: Item-Weighted PCA, KL-Mat, and the means to judge them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from itemfair.data.frames import from_frame
    from itemfair.data.interactions import Interactions
    from itemfair.data.reader import read_interactions
    from itemfair.errors import ItemfairError, ItemfairWarning
    from itemfair.estimators.base import load
    from itemfair.estimators.factorization import ExposureKL, KLMat
    from itemfair.estimators.pca import ColumnNormalizedPCA, ItemWeightedPCA, VanillaPCA
    from itemfair.metrics.auc import item_auc

__version__ = "0.1.0"
__all__ = [
    "ColumnNormalizedPCA",
    "ExposureKL",
    "Interactions",
    "ItemWeightedPCA",
    "ItemfairError",
    "ItemfairWarning",
    "KLMat",
    "VanillaPCA",
    "from_frame",
    "item_auc",
    "load",
    "read_interactions",
]

# Imported on first use: each of the workflow's many short jobs needs only a part of the package.
_HOMES = {
    "data.frames": ["from_frame"],
    "data.interactions": ["Interactions"],
    "data.reader": ["read_interactions"],
    "errors": ["ItemfairError", "ItemfairWarning"],
    "estimators.base": ["load"],
    "estimators.factorization": ["ExposureKL", "KLMat"],
    "estimators.pca": ["ColumnNormalizedPCA", "ItemWeightedPCA", "VanillaPCA"],
    "metrics.auc": ["item_auc"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"itemfair.{module}"), name)
    raise AttributeError(f"module 'itemfair' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
