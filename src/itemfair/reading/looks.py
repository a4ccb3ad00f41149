"""What the first cells of a column look like."""

import re
from collections.abc import Sequence

NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*(e[-+]?\d+)?|true|false", re.IGNORECASE)
YES_OR_NO = re.compile("y|n|yes|no", re.IGNORECASE)
DATE = re.compile(r"((19|20)\d\d[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.](19|20)\d\d)([ T]\d.*)?")
UNIX_TIME = re.compile(r"1[0-7]\d{8}(\d{3})?")
SEVERAL = re.compile(r"\S*\d\S*( +\S*\d\S*)+")
YEAR = re.compile(r"(19|20)\d\d")
MOMENT = re.compile(
    r"[1-9]\d{8,18}([.,]\d+)?|\d[.,]\d+e\+?(0?[89]|1\d)"  # Unix time, in seconds or finer
    r"|(19|20)\d\d([01]\d[0-3]\d)?"  # 2024 and 20240131
    r"|\d{1,4}[-/.]\w{1,3}[-/.]\d{2}(\d\d)?([ T].*)?|.*\d:\d\d.*",
    re.IGNORECASE,
)
EVENT = re.compile(
    "impressions?|shown|exposure|pv|(page|item)?[ _]?view(ed)?|click(ed)?|(add[ _]?to[ _]?)?cart"
    "|purchased?|buy|transaction",
    re.IGNORECASE,
)


def mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    """Tell whether at least half of the filled cells fit."""
    fits = [bool(pattern.fullmatch(cell.strip())) for cell in cells if cell.strip()]
    return any(fits) and 2 * sum(fits) >= len(fits)


def counts_rows(cells: Sequence[str]) -> bool:
    counts = ([str(i + start) for i in range(len(cells))] for start in (0, 1))
    return len(cells) > 3 and list(cells) in counts
