"""A file's bytes as text, unpacked and decoded."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np

from itemfair import capacity
from itemfair.errors import ItemfairError
from itemfair.tables import BOM

MAX_LINE = 2_000_000
_ESCAPED_OR_END = re.compile(r"""(?<![^\n,\t])("'(?:[^"\n]++|"")*+")(?=[,\t\r])|\r\n?""")
_OPENERS: dict[str | None, Any] = {"gzip": gzip.open, "xz": lzma.open, "bzip2": bz2.open}


@dataclass(frozen=True)
class Text:
    """A text file, which can be read from its start any number of times."""

    path: Path
    encoding: str
    compression: str | None

    def has_quotes(self) -> bool:
        with self._open("rb") as file:
            for at, block in enumerate(iter(lambda: file.read(2**23), b"")):
                capacity.require_room(size=at * 2**23)
                if b'"' in block:
                    return True
        return False

    def start(self) -> str:
        with self._open("rt", encoding=self.encoding) as file:
            return str(file.read(2**12))

    def blocks(self, longest: int = MAX_LINE) -> Iterator[str]:
        """Yield blocks of whole lines, and stop as soon as the text passes a limit."""
        lines, size = np.intp(0), 0
        with self._open("rt", encoding=self.encoding, newline="") as file:
            while block := file.read(MAX_LINE):
                block += file.readline(longest + 1)
                block = _with_line_feeds(block) if "\r" in block else block
                block = block if size else block.removeprefix(BOM)
                block = block if block.endswith("\n") else f"{block}\n"
                data = np.frombuffer(block.encode(), np.uint8)
                lines, size = lines + np.count_nonzero(data == ord("\n")), size + len(data)
                if "\0" in block:
                    raise UnicodeError
                if len(block) - block.rfind("\n", 0, -1) - 2 > longest:
                    raise ItemfairError(f"Line {lines} is over {longest:,} characters long.")
                capacity.require_room(int(lines), size)
                yield block

    def lines(self, longest: int = MAX_LINE) -> Iterator[tuple[int, str]]:
        """Yield each line that is not blank, after its number."""
        lines = enumerate(chain.from_iterable(map(StringIO, self.blocks(longest))), start=1)
        return ((number, line) for number, line in lines if not line.isspace())

    @contextmanager
    def _open(self, mode: str, **options: Any) -> Iterator[IO[Any]]:
        try:
            with _OPENERS.get(self.compression, open)(self.path, mode, **options) as file:
                yield file
        except LookupError:
            raise ItemfairError(f"--encoding {self.encoding} is not a known encoding.") from None
        except UnicodeError:
            raise ItemfairError(
                f"The file is not {self.encoding} text. Give its encoding with --encoding, such as "
                "latin-1, cp1252 or utf-16."
            ) from None
        except (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError) as error:
            raise ItemfairError(
                f"The {self.compression} file is damaged or cut short ({error})."
            ) from None


def _with_line_feeds(block: str) -> str:
    """End each line in a line feed. A cell that we have escaped keeps its carriage returns."""
    if "\"'" in block:
        return _ESCAPED_OR_END.sub(lambda found: found[1] or "\n", block)
    return block.replace("\r\n", "\n").replace("\r", "\n")
