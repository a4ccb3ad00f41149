"""The moments in a column, as Unix seconds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.arrays import Array, row_blocks
from itemfair.errors import ItemfairError
from itemfair.reading.cells import Cells
from itemfair.reading.columns import Choice
from itemfair.reading.roles import Columns

_NUMBER = r"^-?\d+(\.\d*)?([eE][-+]?\d+)?$"
_PACKED_DATE = r"(19|20)\d\d[01]\d[0-3]\d(\d{6})?"  # 20240131, perhaps with the time of day
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})"
_CLOCK = r"(?i)[ T](?:12|0?(\d)|(1[01]))((?::\d\d)+(?:\.\d+)?)\pZ*[AP]M"
_LATEST = 10**11  # the year 5138 in seconds, and 1973 in milliseconds


def kept_times(
    columns: Columns, choice: Choice, read: Callable[[int], Array]
) -> tuple[Array | None, Columns]:
    """Read the time column. A fault in it stops the reading only if the user chose the column."""
    try:
        return None if columns.time is None else read(columns.time), columns
    except ItemfairError as error:
        if choice is not None:
            raise
        return None, replace(columns, time=None, time_problem=str(error))


def read_times(cells: Cells) -> Array:
    """Read Unix times, in seconds or finer, or dates. One form holds for the whole column."""
    first = cells.texts[0].as_py().strip()
    if re.match(_NUMBER, first) and not re.fullmatch(_PACKED_DATE, first):
        readings = [_numbers(cells)]
    elif re.match(_YEAR_LAST, first):
        readings = [_dates(cells, _YEAR_LAST, iso) for iso in (r"\3-\1-\2", r"\3-\2-\1")]
    else:
        readings = [_dates(cells, r"^(\d{8})(\d{6})$", r"\1T\2")]
    whole = [times for times in readings if np.isfinite(times).all()]
    remedy = "Write all times as Unix times, or all like 2024-01-31 or 2024-01-31 10:00:00."
    best = max(readings, key=lambda times: np.isfinite(times).sum())
    if found := cells.first(~np.isfinite(best)):
        fault = f"has {found[1]!r} for its time" if found[1] else "has no time"
        raise ItemfairError(f"{found[0]} {fault}. {remedy}")
    if found := cells.first(whole[0] != whole[-1]):
        raise ItemfairError(
            f"{found[0]} has the time {found[1]!r}, which may start with the day or the month. "
            f"{remedy}"
        )
    return best


def as_seconds(moment: object) -> float:
    """Read a date that a user gives: a date object, or text or a number as in a column of times."""
    if isinstance(moment, date | np.datetime64) and not pd.isna(moment):
        return float(seconds(pd.Series([pd.Timestamp(moment)]))[0])
    try:
        return float(read_times(Cells(pa.chunked_array([[str(moment)]]), "Date"))[0])
    except ItemfairError:
        raise ItemfairError(
            f"{moment!r} is not a date with one meaning. Write it like 2024-01-31 or "
            "2024-01-31 10:00:00."
        ) from None


def as_date(time: float) -> str:
    """Spell Unix seconds as a date in UTC, with the time of day unless it is midnight."""
    text = str(np.datetime64(round(time * 1e6), "us")).replace("T", " ")
    return text.removesuffix(".000000").removesuffix(" 00:00:00")


def seconds(moments: pd.Series) -> Array:
    """Count seconds from 1970, with NaN for what is no date. A time with no zone is in UTC."""
    utc = pd.to_datetime(moments, format="ISO8601", utc=True, errors="coerce").dt.tz_localize(None)
    return (utc.to_numpy("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def _parts(cells: Cells) -> Iterator[pa.ChunkedArray]:
    for rows in row_blocks(len(cells.texts), 8):
        yield pc.utf8_trim_whitespace(cells.texts[rows])


def _numbers(cells: Cells) -> Array:
    texts = (
        pc.if_else(pc.match_substring_regex(part, _NUMBER), part, "nan") for part in _parts(cells)
    )
    times = np.concatenate([part.cast(pa.float64()).to_numpy() for part in texts])
    while (fine := np.isfinite(times) & (times > _LATEST)).any():
        times[fine] /= 1000
    return times


def _dates(cells: Cells, form: str, iso: str) -> Array:
    """Read ISO dates, after rewriting those of another form."""
    texts = (pc.replace_substring_regex(part, form, iso) for part in _parts(cells))
    # pandas would take the words "now" and "today" for dates.
    texts = (pc.if_else(pc.match_substring_regex(part, r"^\d"), part, "") for part in texts)
    return np.concatenate([_clock_seconds(part) for part in texts])


def _clock_seconds(texts: pa.ChunkedArray) -> Array:
    """Read ISO dates that may have a twelve-hour clock, or the zone's name UTC."""
    if not pc.any(pc.match_substring_regex(texts, "(?i)[mu]")).as_py():
        return seconds(texts.to_pandas())
    afternoon = np.asarray(pc.match_substring(texts, "PM", ignore_case=True))
    for form, iso in (_CLOCK, r" \1\2\3"), (" :", " 00:"), (r"\s*(UTC|GMT)$", ""):
        texts = pc.replace_substring_regex(texts, form, iso)
    return seconds(texts.to_pandas()) + 12 * 3600 * afternoon
