"""A model's candidates with the data that judges them, as the fitting jobs hand them on."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from itemfair.arrays import Array, Sparse, popularity
from itemfair.data.lists import Lists
from itemfair.methods.base import Recommender
from itemfair.storage import load_arrays, save_arrays
from itemfair.tuning.task import Task

_STAGES = "validation", "test"


class Part(NamedTuple):
    """Candidates from a fit on `train`, for every row of `train` and `held`."""

    candidates: Lists
    train: Sparse
    held: Sparse
    popularity: Array


Split = tuple[Part, Part]  # for validation, and for test


def parts_of(
    task: Task, method: type[Recommender], setting: Mapping[str, Any], depth: int
) -> Split:
    def part(stage: str) -> Part:
        found = task.candidates(method, setting, stage, max(depth, task.config["list_length"]))
        train, held = (each[: len(found.users)] for each in task.parts[stage])
        return Part(found, train, held, popularity(task.parts[stage][0]))

    return part("validation"), part("test")


def save_splits(path: Path, splits: Sequence[Split]) -> None:
    arrays: dict[str, Array] = {}
    for repeat, split in enumerate(splits):
        for stage, (lists, train, held, counts) in zip(_STAGES, split, strict=True):
            own = [lists.indptr, lists.columns, np.asarray(lists.scores), counts]
            own += [train.indptr, train.indices, held.indptr, held.indices]
            arrays |= {f"{repeat}.{stage}.{at}": each for at, each in enumerate(own)}
    save_arrays(path, arrays, len(splits))


def load_splits(path: Path) -> Iterator[Split]:
    arrays, count = load_arrays(path)

    def part(name: str) -> Part:
        indptr, columns, scores, counts, *marks = (arrays.pop(f"{name}.{at}") for at in range(8))
        shape = len(indptr) - 1, len(counts)
        train, held = (
            sparse.csr_array((np.ones(len(indices)), indices, starts), shape)
            for starts, indices in (marks[:2], marks[2:])
        )
        users, items = map(pd.RangeIndex, shape)
        return Part(Lists(users, items, indptr, columns, scores), train, held, counts)

    return ((part(f"{repeat}.validation"), part(f"{repeat}.test")) for repeat in range(count))
