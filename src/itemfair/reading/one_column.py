"""A text file with one id on each line."""

import re
from pathlib import Path

from itemfair.data.ids import WHOLE_FLOAT
from itemfair.errors import ItemfairError
from itemfair.reading import text
from itemfair.reading.columns import ITEMS, matching
from itemfair.storage import PathLike

_TITLE_LINES = 10


def read_one_column(path: PathLike, encoding: str | None) -> list[str] | None:
    """Return the ids below any heading, or None if the file is a table of several columns."""
    if not (file := Path(path)).is_file():
        return None
    with file.open("rb") as stream:
        magic = stream.read(8)
    if magic.startswith((b"PAR1", b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return None
    try:
        blocks = text.read_blocks(file, encoding or "utf-8", text.compression_of(magic))
        lines = [line.strip().rstrip(",;") for _, line in text.numbered_lines(blocks)]
    except ItemfairError as error:
        raise ItemfairError(f"{file}: {error}") from None
    lines = [line for line in lines if line]
    several = [re.search(r"[,;\t|]|::", re.sub(r'"[^"]*"', "", line)) for line in lines]
    if 2 * sum(map(bool, several)) > len(lines):
        return None
    ids = [re.sub(r'^"(.*)"$', lambda found: found[1].replace('""', '"'), line) for line in lines]
    headings = matching(ids[:_TITLE_LINES], *ITEMS, "ids?|(item|product|sku)(id)?s|catalog(ue)?")
    ids = ids[headings[0] + 1 :] if headings else ids
    return [WHOLE_FLOAT.sub(r"\1", one) for one in ids]
