import sys

import numpy as np
import pandas as pd
import pytest

from itemfair import ItemfairError
from itemfair.datasets.online_retail import DATASET
from itemfair.datasets.records import Records

rdata = pytest.importorskip("rdata")


@pytest.fixture
def file(tmp_path):
    lines = {
        "StockCode": pd.array(["B", "A", "C", "C", "B"], "string[python]"),
        "Quantity": [2.0, 1, -1, 5, 6],
        "InvoiceDate": [50.0, 60, 70, 80, 90],
        "CustomerID": [7, 8, 7, np.nan, 7],
    }
    rdata.write_rda(tmp_path / "onlineretail.rda", {"onlineretail": pd.DataFrame(lines)})
    return tmp_path / "onlineretail.rda"


def test_returns_and_guests_are_left_out_and_times_are_kept_and_pinned(file):
    DATASET.read(DATASET.find(file.parent), verify=False).save(file.with_name("x"))
    records = Records.load(file.with_name("x"))
    assert records.table.to_numpy().tolist() == [[7, 1, 2, 50], [8, 0, 1, 60], [7, 1, 6, 90]]
    assert records.interactions().times.tolist() == [50, 60]
    assert Records(records.table.assign(time=1.0)).fingerprint() != records.fingerprint()
    with pytest.raises(ItemfairError, match="differ from those of the pinned"):
        DATASET.read([file])


def test_a_damaged_file_and_a_missing_package_are_named(file, monkeypatch):
    file.write_bytes(b"<html>")
    with pytest.raises(ItemfairError, match="not a readable copy"):
        DATASET.read([file])
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(ItemfairError, match=r"itemfair\[retail\]"):
        DATASET.read([file])
