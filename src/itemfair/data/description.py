"""What a set of interactions holds, and how it was read."""

from typing import Any

from itemfair.data.dates import as_date
from itemfair.data.interactions import Interactions

_EXAMPLES = 3


def describe(data: Interactions) -> dict[str, Any]:
    """Return the sizes, the range of the values and the notes on reading, as JSON values."""
    values = data.matrix.data
    times = data.times if data.times is not None and len(values) else None
    users, items = data.matrix.shape
    return {
        **{key: note for key, note in data.notes.items() if key != "first_rows"},
        "users": users,
        "items": items,
        "interactions": len(values),
        "density": len(values) / max(users * items, 1),
        "value_sum": float(values.sum()),
        "value_min": float(values.min()) if len(values) else None,
        "value_max": float(values.max()) if len(values) else None,
        "not_above_0": int((values <= 0).sum()),
        "first_time": None if times is None else as_date(times.min()),
        "last_time": None if times is None else as_date(times.max()),
        "named_items": len(data.names),
        "first_users": [str(user) for user in data.users[:_EXAMPLES]],
        "first_items": [str(item) for item in data.items[:_EXAMPLES]],
    }


def first_rows(data: Interactions) -> list[dict[str, Any]]:
    """Return the file's first rows as they were understood, each with its item's name."""
    return [
        {"user": user, "item": item, "value": value, "name": data.names.get(item)}
        for user, item, value in data.notes["first_rows"]
    ]


def as_text(description: dict[str, Any]) -> str:
    """Lay out a description for a person to read."""
    lines = _reading(description) | _content(description)
    rows = (
        "user {user!r}, item {item!r}, value {value:.12g}".format(**row)
        + (f", name {row['name']!r}" if row["name"] else "")
        for row in description.get("first_rows", ())
    )
    lines["First rows"] = ("\n" + " " * 14).join(rows)
    return "\n".join(f"{label:<14}{text}" for label, text in lines.items() if text)


def _reading(d: dict[str, Any]) -> dict[str, str]:
    lines = {"Format": d.get("format", "")}
    if "encoding" in d:
        lines["Format"] = f"{d['encoding']} {d['format']}" + ", in gzip" * d["gzip"]
    if "delimiter" in d:
        lines["Delimiter"] = repr(d["delimiter"]) + ", quotation marks are text" * d["bare_quotes"]
        lines["Title lines"] = _count(d["title_lines"], "skipped")
        lines["Header"] = "yes" if d["header"] else "no, so columns go by position"
    for role, label in d.get("columns", {}).items():
        lines[f"{role.capitalize()} column"] = "" if label is None else repr(label)
    if d.get("implicit"):
        lines["Value column"] = "none, so each row counts as 1 (implicit feedback)"
    if d.get("decimal") == ",":
        lines["Value column"] += ", with decimal commas"
    return lines | {"Ignored": ", ".join(map(repr, d.get("ignored", ())))}


def _content(d: dict[str, Any]) -> dict[str, str]:
    lines = {
        role.capitalize(): f"{d[role]:,}, such as {', '.join(map(repr, d[f'first_{role}']))}"
        for role in ("users", "items")
    }
    lines["Names"] = _count(d["named_items"], "of the items")
    lines["Interactions"] = f"{d['interactions']:,} ({100 * d['density']:.3g}% of all pairs)"
    if d["interactions"]:
        lines["Values"] = "{value_min:.12g} to {value_max:.12g}, sum {value_sum:.12g}".format(**d)
    lines["Not above 0"] = _count(d["not_above_0"], "(these pairs are not choices)")
    if d["first_time"]:
        lines["Times"] = "{first_time} to {last_time} (a pair is dated at its first)".format(**d)
    lines["Other events"] = _count(d.get("other_events"), "rows skipped")
    lines["Skipped rows"] = _count(d.get("anonymous"), "with no user")
    lines["No item"] = _count(d.get("itemless"), "rows skipped")
    lines["Filled in"] = _count(d.get("inherited"), "users, from another row of the order")
    lines["No times"] = d.get("time_problem", "")
    lines["Repeated rows"] = _count(d.get("repeated"), "(a user-item pair keeps its largest value)")
    lines["Trimmed ids"] = _count(d.get("trimmed"), "(spaces around an id are not part of it)")
    return lines


def _count(number: int | None, what: str) -> str:
    return f"{number:,} {what}" if number else ""
