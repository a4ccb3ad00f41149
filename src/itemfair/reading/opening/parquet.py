"""A Parquet file, or a folder of the parts that Spark, Dask or Arrow write."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
from pyarrow import dataset, parquet

from itemfair import capacity
from itemfair.errors import ItemfairError
from itemfair.reading.table import SAMPLE_ROWS, TEXT, Table, sample_of


def parquet_file(stream: IO[bytes], keep_types: bool) -> Table:
    file = parquet.ParquetFile(stream)
    first = pa.Table.from_batches(islice(file.iter_batches(SAMPLE_ROWS), 1), file.schema_arrow)
    return _table(first, file.metadata.num_rows, file.read, keep_types)


def parquet_folder(folder: Path, keep_types: bool) -> Table:
    if (folder / "_delta_log").exists():
        raise ItemfairError("A Delta table also holds its deleted rows. Export it as Parquet.")
    parts = dataset.dataset(folder.absolute(), format="parquet", partitioning="hive")
    if not parts.files:
        raise ItemfairError("This is not a file, nor a folder of Parquet files.")
    return _table(parts.head(SAMPLE_ROWS), parts.count_rows(), parts.to_table, keep_types)


def _table(first: pa.Table, rows: int, read: Callable[..., pa.Table], keep_types: bool) -> Table:
    names = first.column_names
    capacity.require_room(rows, columns=len(names))

    def cells(column: pa.ChunkedArray) -> pd.Series:
        if pa.types.is_nested(column.type):
            return column.to_pandas(types_mapper=pd.ArrowDtype)
        return column.to_pandas() if keep_types else pd.Series(_as_text(column), dtype=TEXT)

    def load(positions: Sequence[int]) -> pd.DataFrame:
        columns = {at: cells(read(columns=[names[at]]).column(names[at])) for at in positions}
        return pd.DataFrame(columns, copy=False)

    sample = sample_of(pd.DataFrame(dict(enumerate(map(cells, first.columns)))))
    typed = frozenset(
        at for at, column in enumerate(first.columns) if "str" not in str(column.type)
    )
    notes = {"format": "parquet"}
    return Table(names, names, sample, load, lambda row: f"Row {row + 1}", notes, typed=typed)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Spell out a column of any type. A missing cell is empty."""
    if pa.types.is_floating(column.type):  # Arrow's own spelling would give long ids an exponent
        coded = column.combine_chunks().dictionary_encode()
        texts = pa.array(coded.dictionary.to_numpy().astype(str), pa.string())
        return pa.chunked_array([texts.take(coded.indices).fill_null("")])
    spell: Callable[..., str] = str
    if not isinstance(column.type, pa.BaseExtensionType):
        try:
            return column.cast(pa.string()).fill_null("")
        except pa.ArrowInvalid:  # bytes that are not UTF-8, such as those of a hash
            spell = bytes.hex
    texts = ["" if cell is None else spell(cell) for cell in column.to_pylist()]
    return pa.chunked_array([texts], pa.string())
