"""A year of a gift shop's orders, with their times (Chen, Sain and Guo, 2012)."""

import io
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from itemfair.datasets.dataset import Dataset
from itemfair.datasets.records import Records
from itemfair.errors import ItemfairError

_FRAME = "onlineretail"
_YEAR = 1291161600, 1323475200  # 2010-12-01 to 2011-12-10, in Unix seconds


def _rdata() -> Any:
    try:
        import rdata
    except ImportError:
        raise ItemfairError(
            "Online Retail is an R file, which needs the package rdata. Install itemfair[retail], "
            "or leave the shop out with --config 'benchmark={shop: {cuts: []}}', and out of "
            "`other_data.datasets`."
        ) from None
    return rdata


def _parse(content: bytes) -> Records:
    """Keep the lines with a customer and a quantity above 0. Items are numbered by their codes."""
    rdata = _rdata()
    with warnings.catch_warnings(action="ignore"):  # that it leaves R's dates as seconds
        try:
            lines = rdata.read_rda(io.BytesIO(content))[_FRAME]
        except Exception as error:  # it has no class of its own for a bad file
            raise ValueError(error) from error
    lines = lines[lines.CustomerID.notna() & (lines.Quantity > 0)]
    columns = {
        "user": lines.CustomerID.to_numpy(np.int64),
        "item": pd.factorize(lines.StockCode.to_numpy(object), sort=True)[0],
        "value": lines.Quantity.to_numpy(float),
        "time": lines.InvoiceDate.to_numpy(float),
    }
    return Records(pd.DataFrame(columns))


def _stand_in(table: pd.DataFrame, items: int, rng: np.random.Generator) -> list[bytes]:
    """Some lines are returns, and some have no customer."""
    lines = {
        "StockCode": pd.array([f"S{item}" for item in table["item"]], "string[python]"),
        "Quantity": table.value.to_numpy() * np.where(rng.random(len(table)) < 0.02, -1.0, 1.0),
        "InvoiceDate": rng.integers(*_YEAR, len(table)).astype(float),
        "CustomerID": np.where(rng.random(len(table)) < 0.05, np.nan, table.user),
    }
    with TemporaryDirectory() as folder:
        file = Path(folder, "lines.rda")
        _rdata().write_rda(file, {_FRAME: pd.DataFrame(lines)}, compression=None)
        return [file.read_bytes()]


DATASET = Dataset(
    title="Online Retail",
    stem="onlineretail",
    folder_url="https://raw.githubusercontent.com/allanvc/onlineretail/"
    "3a77afe42f2650c54221573f9537e45cde646834/data/",
    sha256=None,
    members=("onlineretail.rda",),
    member_sha256="d686c7ec387fdc64fde3a5b6f1c31d43751735f4053f34c92e677beacf5e0664",
    fingerprint="51ef5afbc5a973632fe6a62cf0a7d073affac75a1aed4046d55293295ba27935",
    parse=_parse,
    stand_in=_stand_in,
)
