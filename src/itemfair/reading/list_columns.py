"""Which columns of a table of lists hold the users, the items, and the ranks or the scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from itemfair.errors import ItemfairError
from itemfair.reading.columns import ITEMS, TIME, USERS, Choice, matching, position_of, quoted
from itemfair.reading.looks import NUMBER, mostly

Form: TypeAlias = Literal["plain", "guessed", "trec"]  # guessed: the scores only came third

INDEX = r"|unnamed\d+|index(level\d+)?"  # as pandas writes it
_TRUTH = "relevance", "rating|value"  # names for a score, but also for the held-out answer
NAMES = {
    "user": (*USERS, "q(uery)?(id)?"),
    "item": (*ITEMS, "doc(id|no)?"),
    "rank": ("rank", "ranking|position"),
    "score": (
        "score|pred(iction|icted)?(score|rating)?|est",
        "scores|y(pred|score|hat)|prob(a|ability)?",
        *_TRUTH,
    ),
}
_TREC = {"user": 0, "item": 2, "rank": 3, "score": 4}  # query Q0 document rank score run


@dataclass(frozen=True)
class Choices:
    """The user's choice of column for each role, and how a message spells the option for one."""

    columns: dict[str, Choice]
    flag: str
    decimal: str | None = None


def choose(
    header: Sequence[str] | None, sample: Sequence[Sequence[str]], choices: Choices
) -> tuple[dict[str, int], Form]:
    """Return the position of each role that has a column."""
    width, flag = len(sample), choices.flag.format
    chosen = {
        role: position_of(choice, header, width, flag(role))
        for role, choice in choices.columns.items()
        if choice is not None
    }
    if len(set(chosen.values())) < len(chosen):
        raise ItemfairError(f"Two of {', '.join(map(flag, chosen))} name one column.")
    form: Form = "plain"
    open_order = chosen.keys().isdisjoint(["rank", "score"])
    if header is not None:
        free = ["" if at in chosen.values() else label for at, label in enumerate(header)]
        usual = {role: matching(free, *names) for role, names in NAMES.items()}
        if "score" not in chosen:
            usual["score"] = _scores(header, sample, usual, chosen, flag("score"))
    elif width == 6 and set(sample[1]) <= {"Q0", "q0", "0"}:
        usual = {role: [at] for role, at in _TREC.items()}
        form = "trec" if open_order else form
    else:
        filled = sum(any(cell.strip() for cell in column) for column in sample)
        guessed = filled == 3 and open_order
        rest = [at for at in range(filled) if at not in chosen.values()]
        roles = [role for role in ["user", "item", *["score"] * guessed] if role not in chosen]
        usual = {role: [at] for role, at in zip(roles, rest, strict=False)}
        form = "guessed" if guessed else form
    if "score" in chosen:  # the user wants this order, whatever the ranks say
        usual.pop("rank", None)

    for role, found in usual.items():
        found = [at for at in found if at not in chosen.values()]
        if header and role not in chosen and len(found) > 1:
            raise several([header[at] for at in found], role, flag(role))
        if found:
            chosen.setdefault(role, found[0])
    for roles in ["user"], ["item"], ["rank", "score"]:
        if chosen.keys().isdisjoint(roles):
            among = quoted(header) if header else f"the {width} columns, which have no names"
            raise ItemfairError(
                f"No {' or '.join(roles)} column was found among {among}. Lists need a user, an "
                f"item, and a rank or a score. Add the column, or choose it with "
                f"{' or '.join(map(flag, roles))}."
            )
    return chosen, form


def several(labels: Sequence[str], role: str, flag: str) -> ItemfairError:
    return ItemfairError(
        f"The columns {quoted(labels)} could each hold the {role}. Choose one with {flag}, or "
        "remove the others."
    )


def _scores(
    header: Sequence[str],
    sample: Sequence[Sequence[str]],
    usual: dict[str, list[int]],
    chosen: dict[str, int],
    flag: str,
) -> list[int]:
    """Return the columns of scores. One such as `rating` serves only if nothing else could."""
    found = usual["score"]
    if not matching([header[at] for at in found], *_TRUTH):
        return found
    if "rank" in chosen or usual["rank"]:
        return []
    taken = set(chosen.values()).union(matching(header, INDEX), matching(header, TIME))
    taken.update(*usual.values())
    others = [
        label
        for at, label in enumerate(header)
        if at not in taken and mostly(NUMBER, sample[at]) and len(set(sample[at])) > 1
    ]
    if others:
        raise ItemfairError(
            f"The column {header[found[0]]!r} may hold the held-out answers, and {quoted(others)} "
            f"the model's. Choose the model's column with {flag}."
        )
    return found
