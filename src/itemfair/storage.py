"""Writing files whole or not at all, with the same bytes for the same content."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block ends without error."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8. The bytes of a file's name that are not UTF-8 come out as escapes."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace")


def save_arrays(path: PathLike, arrays: Mapping[str, NDArray[Any]], meta: Any = None) -> None:
    """Write numeric arrays and one JSON value (for ids, names and settings) as an .npz file."""
    document = np.frombuffer(json.dumps(meta).encode(), dtype=np.uint8)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, meta=document, **arrays)


def load_arrays(path: PathLike) -> tuple[dict[str, NDArray[Any]], Any]:
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    return arrays, json.loads(arrays.pop("meta").tobytes())
