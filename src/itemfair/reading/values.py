"""The numbers in a column of text, with a decimal point or a decimal comma."""

from itemfair.errors import ItemfairError
from itemfair.reading.source import Table

_READINGS = {".": "point", ",": "comma"}


def read_values(table: Table, column: int, decimal: str | None) -> tuple[str, list[str]]:
    """Make the view `numbers(text, value)`, and return the decimal mark and any doubts about it.

    One mark holds for the whole column. A cell such as 4.5, which has one reading, settles how
    to read 1.234, which has two.
    """
    table.db.execute(
        f"CREATE TABLE readings AS SELECT text, {_number('.', ',')} AS point, "
        f"{_number(',', '.')} AS comma FROM ("
        f"SELECT text, lower(replace(unpadded(text), '−', '-')) AS cell "
        f"FROM (SELECT DISTINCT c{column} AS text FROM source))"
    )

    def find(condition: str) -> tuple[str, str] | None:
        return table.find(column, f"SELECT text FROM readings WHERE {condition}")

    if found := find("NOT coalesce(isfinite(point) OR isfinite(comma), false)"):
        place, cell = found
        fault = f"has the value {cell!r}, which is not a finite number" if cell else "has no value"
        raise ItemfairError(
            f"{place} {fault}. Correct it, choose another column with --value, or give "
            "--value none to count each row as 1."
        )

    [(points, commas)] = table.db.execute(
        "SELECT count(point), count(comma) FROM readings"
    ).fetchall()
    mark = "." if column in table.typed else decimal or ("," if commas > points else ".")
    if found := find(f"NOT coalesce(isfinite({_READINGS[mark]}), false)"):
        raise ItemfairError(
            f"{found[0]} has the value {found[1]!r}, but the column's decimal mark is {mark!r}. "
            "Write all values in one way, and give the mark with --decimal."
        )

    doubts = []
    unsettled = points == commas and not decimal and column not in table.typed
    if unsettled and (found := find("point <> comma")):
        place, cell = found
        doubt = f"{place} has the value {cell!r}, whose mark may set off decimals or thousands."
        # A program that writes commas between fields does not write points between thousands.
        if table.notes.get("delimiter") != "," or "," in cell:
            raise ItemfairError(f"{doubt} Give --decimal . or --decimal , to say which.")
        doubts.append(f"{doubt} It was read as a decimal point. Give --decimal to be sure.")
    table.db.execute(
        f"CREATE VIEW numbers AS SELECT text, {_READINGS[mark]} AS value FROM readings"
    )
    return mark, doubts


def _number(mark: str, other: str) -> str:
    """Return SQL for the number in `cell`, or NULL if it is none with this decimal mark."""
    gap = f"[{other} \u00a0\u202f''’]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{3}})+)"
    pattern = rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?"
    digits = f"replace(regexp_replace(cell, '{gap}', '', 'g'), '{mark}', '.')"
    return (
        "CASE WHEN cell = 'true' THEN 1 WHEN cell = 'false' THEN 0 "
        f"WHEN regexp_full_match(cell, '{pattern}') THEN try_cast({digits} AS DOUBLE) + 0 END"
    )
