"""Which columns of a table of lists hold the users, the items, and the ranks or the scores."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from itemfair.errors import ItemfairError
from itemfair.reading.columns.choice import Choice, chosen_columns, quoted, rivals
from itemfair.reading.table import Table
from itemfair.reading.vocabulary import is_named, mostly, named

Form: TypeAlias = Literal["plain", "guessed", "trec"]  # guessed: the scores only came third

_TREC = {"user": 0, "item": 2, "rank": 3, "score": 4}  # query Q0 document rank score run


def choose_columns(table: Table, choices: Mapping[str, Choice]) -> tuple[dict[str, int], Form]:
    """Return the position of each role that has a column."""
    chosen = chosen_columns(table, choices)
    free = [at for at in range(table.width) if at not in chosen.values()]
    form: Form = "plain"
    open_order = chosen.keys().isdisjoint(["rank", "score"])
    if table.header:
        usual = {role: named(table.header, f"list {role}", free) for role in _TREC}
        if "score" not in chosen:
            usual["score"] = _scores(table, usual, free, "rank" in chosen)
    elif table.width == 6 and set(table.sample[1]) <= {"Q0", "q0", "0"}:
        usual = {role: [at] for role, at in _TREC.items()}
        form = "trec" if open_order else form
    else:
        filled = sum(any(cell.strip() for cell in column) for column in table.sample)
        guessed = filled == 3 and open_order
        roles = [role for role in ["user", "item", *["score"] * guessed] if role not in chosen]
        usual = {role: [at] for role, at in zip(roles, free, strict=False) if at < filled}
        form = "guessed" if guessed else form
    if "score" in chosen:  # the user wants this order, whatever the ranks say
        usual.pop("rank", None)

    for role, found in usual.items():
        found = [at for at in found if at not in chosen.values()]
        if role not in chosen and len(found) > 1:
            raise ItemfairError(f"{rivals(table, found, role)} Or remove the others.")
        if found:
            chosen.setdefault(role, found[0])
    for roles in ["user"], ["item"], ["rank", "score"]:
        if chosen.keys().isdisjoint(roles):
            unnamed = f"the {table.width} columns, which have no names"
            raise ItemfairError(
                f"No {' or '.join(roles)} column was found among "
                f"{quoted(table.header) if table.header else unnamed}. Lists need a user, an item, "
                "and a rank or a score. Add the column, or choose it with "
                f"{' or '.join(map(table.option, roles))}."
            )
    return chosen, form


def _scores(table: Table, usual: dict[str, list[int]], free: list[int], ranked: bool) -> list[int]:
    """Return the columns of scores. One such as `rating` serves only if nothing else could."""
    labels, found = table.labels, usual["score"]
    if not named(labels, "answer", found):
        return found
    if ranked or usual["rank"]:
        return []
    others = [
        labels[at]
        for at in sorted(set(free).difference(*usual.values()))
        if not is_named(labels[at], "index", "any time")
        and mostly("number", table.sample[at])
        and len(set(table.sample[at])) > 1
    ]
    if others:
        raise ItemfairError(
            f"The column {labels[found[0]]!r} may hold the held-out answers, and {quoted(others)} "
            f"the model's. Choose the model's column with {table.option('score')}."
        )
    return found
