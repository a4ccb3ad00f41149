"""The moments in a column, as Unix seconds."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from itemfair.arrays import Array, row_blocks
from itemfair.errors import ItemfairError
from itemfair.reading.opening.frames import frame_table
from itemfair.reading.table import Cells
from itemfair.reading.vocabulary import mostly

_NUMBER = r"^-?\d+(\.\d*)?([eE][-+]?\d+)?$"
_PACKED_DATE = r"(19|20)\d\d[01]\d[0-3]\d(\d{6})?"  # 20240131, perhaps with the time of day
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})"
_SHORT_YEAR = r"^(\d\d?)[-/.](\d\d?)[-/.](\d\d)\b"
_SHORT_ORDERS = r"20\3-\1-\2", r"20\3-\2-\1", r"20\1-\2-\3"
_DAY, _SERIAL_1970 = 24 * 3600, 25569
# The days that programs write for no time
_NEVER = np.array(["1753-01-01", "1899-12-30", "1900-01-01", "1970-01-01"], "M8[s]").astype(float)
_NEVER_YEAR = r"\s*(\d\d?[-/.]\d\d?[-/.])?(000[01]|9999)\b"  # which not every pandas can read
_CLOCK = r"(?i)[ T](?:12|0?(\d)|(1[01]))((?::\d\d)+(?:\.\d+)?)\pZ*[AP]M"
_ZONE = r"\s*(UTC|GMT)$|( [-+]\d{4}) [A-Z]+$"
_LATEST = 10**11  # the year 5138 in seconds, and 1973 in milliseconds
_REMEDY = "Write all times as Unix times, or all like 2024-01-31 or 2024-01-31 10:00:00."


def read_times(cells: Cells, clock: Cells | None = None) -> Array:
    """Read Unix times, in seconds or finer, or dates, perhaps beside a column of times of day."""
    if clock:
        joined = cells.values.astype("string").str.strip() + " " + clock.values.astype("string")
        cells = replace(cells, values=joined)
    times = _unambiguous(cells)
    if times.min() >= 30_000 and times.max() < 60_000:  # no log is of one morning in 1970
        return np.round((times - _SERIAL_1970) * _DAY, 3)
    if times.min() < 1e8 or times.max() > 1e10:
        never = (abs(times[:, None] - _NEVER) <= _DAY).any(axis=1)
        never &= times[~never].min(initial=np.inf) > 1e8 and not never.all()
        if found := cells.first(never | (times < -6e10) | (times > 2e11)):
            raise _no_time(*found)
    coarse = times.min() > 1e8 and np.ptp(times) and not (times[:1000] % 1e6).any()
    if coarse or mostly("rounded time", cells.table.sample[cells.at]):
        raise ItemfairError(f"Times such as {cells.values.iloc[0]} have lost digits. {_REMEDY}")
    return times


def _no_time(where: str, text: str) -> ItemfairError:
    return ItemfairError(f"{where}: {text!r} stands for no time. Correct it.")


def _unambiguous(cells: Cells) -> Array:
    """One form holds for the whole column."""
    readings = _readings(cells)
    best = max(readings, key=lambda times: np.isfinite(times).sum())
    if found := cells.first(~np.isfinite(best)):
        if re.match(_NEVER_YEAR, found[1]):
            raise _no_time(*found)
        fault = f"has {found[1]!r} for its time" if found[1] else "has no time"
        raise ItemfairError(f"{found[0]} {fault}. {_REMEDY}")
    for other in (times for times in readings if np.isfinite(times).all()):
        if found := cells.first(other != best):
            raise ItemfairError(
                f"{found[0]} has the time {found[1]!r}, which may start with the day or the month. "
                f"{_REMEDY}"
            )
    return best


def as_seconds(moment: object) -> float:
    """Read a date that a user gives: a date object, or text or a number as in a column of times."""
    is_date = isinstance(moment, date | np.datetime64)
    table = frame_table(pd.DataFrame([pd.Timestamp(moment) if is_date else str(moment)]))
    try:
        return float(_unambiguous(table.read([0])[0])[0])
    except ItemfairError:
        raise ItemfairError(
            f"{moment!r} is not a date with one meaning. Write it like 2024-01-31 or "
            "2024-01-31 10:00:00."
        ) from None


def _readings(cells: Cells) -> list[Array]:
    """Return the times under each form that the first cell could have, with NaN for misfits."""
    if cells.values.dtype.kind == "M":
        return [_seconds(cells.values)]
    first = str(cells.values.iloc[0]).strip()
    if re.match(_NUMBER, first.replace(",", ".")) and not re.fullmatch(_PACKED_DATE, first):
        return [_numbers(cells)]
    if re.match(_YEAR_LAST, first):
        return [_dates(cells, _YEAR_LAST, iso) for iso in (r"\3-\1-\2", r"\3-\2-\1")]
    if re.match(_SHORT_YEAR, first):
        *usual, other = (_dates(cells, _SHORT_YEAR, iso) for iso in _SHORT_ORDERS)
        # 24/01/31 could be of 2031, but then the log would span decades.
        return [*usual, *[other] * all(not np.ptp(each) <= np.ptp(other) for each in usual)]
    with suppress(pa.ArrowInvalid):  # Arrow is ten times as fast, but takes only the usual forms
        zone = "UTC" if re.search(r":.*[-+Z]", first) else None
        return [cells.texts.cast(pa.timestamp("us", zone)).cast(pa.int64()).to_numpy() / 1e6]
    return [_dates(cells, r"^(\d{8})(\d{6})$", r"\1T\2")]


def _seconds(moments: pd.Series) -> Array:
    """Count seconds from 1970, with NaN for what is no date. A time with no zone is in UTC."""
    utc = pd.to_datetime(moments, format="ISO8601", utc=True, errors="coerce", cache=False)
    since = utc.dt.tz_localize(None).to_numpy("M8[us]") - np.datetime64(0, "us")
    return since / np.timedelta64(1, "s")


def _parts(cells: Cells) -> Iterator[pa.ChunkedArray]:
    for rows in row_blocks(len(cells.texts), 8):
        yield pc.utf8_trim_whitespace(cells.texts[rows])


def _numbers(cells: Cells) -> Array:
    if cells.values.dtype.kind in "iuf":
        times = cells.values.to_numpy(np.float64, copy=True, na_value=np.nan)
    else:
        parts = (pc.replace_substring(part, ",", ".") for part in _parts(cells))
        texts = (pc.if_else(pc.match_substring_regex(t, _NUMBER), t, "nan") for t in parts)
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
    if not pc.any(pc.match_substring_regex(texts, "[A-Za-z]{2}")).as_py():
        return _seconds(texts.to_pandas())
    afternoon = np.asarray(pc.match_substring(texts, "PM", ignore_case=True))
    for form, iso in (_CLOCK, r" \1\2\3"), (" :", " 00:"), (_ZONE, r"\2"):
        texts = pc.replace_substring_regex(texts, form, iso)
    return _seconds(texts.to_pandas()) + 12 * 3600 * afternoon
