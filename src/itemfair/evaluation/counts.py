"""What needs care in the data and in the lists: counted for a table, and said in sentences."""

from typing import Any

import numpy as np

from itemfair.arrays import Array, Sparse, with_values
from itemfair.data.ids import examples
from itemfair.evaluation.matching import Placed, Split
from itemfair.metrics.ranking import held


def count_in_data(data: Split, relevant: Sparse) -> dict[str, Any]:
    tested = np.diff(relevant.indptr) > 0
    seen = with_values(data.chosen, np.ones(data.chosen.nnz, bool))
    return {
        "test_users": np.count_nonzero(tested),
        "users_without_history": np.count_nonzero(tested & (data.history == 0)),
        "test_in_train": seen.multiply(relevant).nnz,
    }


def data_notes(data: Split, counts: dict[str, Any]) -> list[str]:
    users, new, both = counts.values()
    ignored = data.test.nnz - data.relevant.nnz
    notes = {
        f"Test users with no history in the training data: {new:,} of {users:,}.": new,
        f"Test entries that are also in the training data: {both:,} of {data.relevant.nnz:,}. They "
        "count as hits to be had, since those users chose the items again.": both
        and not data.keeps_repeats,
        f"Test entries left out, as their value is not above 0: {ignored:,}.": ignored,
    }
    return [note for note, count in notes.items() if count]


def check_lists(
    placed: Placed, data: Split, tested: Array, n: int
) -> tuple[dict[str, Any], list[str]]:
    """Count what needs care in the lists of one system, which is judged on these users."""
    lengths, users, items = placed.lengths, placed.unknown_users, placed.unknown_items
    unserved = np.count_nonzero(tested & (lengths == 0))
    short = np.count_nonzero((lengths > 0) & (lengths < n))
    seen = np.count_nonzero(held(placed.top, data.chosen))
    notes = {
        f"Test users with no list: {unserved:,} of {tested.sum():,}. They score 0.": unserved,
        f"Lists shorter than {n:,}: {short:,}. The longest has {lengths.max():,} items.": short,
        f"Listed items that the user has already seen: {seen:,}. They keep their places.": seen
        and not data.keeps_repeats,
        f"Users in neither train nor test: {len(users):,}, such as {examples(users)}. Their lists "
        "were left out.": len(users),
        f"Listed items outside the catalogue: {len(items):,}, such as {examples(items)}. They "
        "count as misses. To count their exposure, give a catalogue that holds them.": len(items),
    }
    counts = {
        "lists": np.count_nonzero(lengths),
        "users_without_list": unserved,
        "short_lists": short,
        "seen_items": seen,
        "unknown_users": len(users),
        "unknown_items": len(items),
    }
    return counts, [note for note, count in notes.items() if count]
